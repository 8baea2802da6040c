// Reads and writes C++ values. A string, a pair or a container is recognised by its members, such as
// `substr`, so that no header has to be included.
#pragma once
namespace grade {
template <class T> struct Plain { typedef T type; };
template <class T> struct Plain<T &> : Plain<T> {};
template <class T> struct Plain<T &&> : Plain<T> {};
template <class T> struct Plain<const T> : Plain<T> {};

// Of the overloads that fit, the one with the highest rank is taken.
template <unsigned N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};

template <class T> void read(T &into, const grade_value &value);
template <class T> void write(const T &value);

#ifdef GRADE_USES_ListNode
inline void read_as(ListNode *&into, const grade_value &value, Rank<4>) { into = grade_list(&value); }
inline void write_as(const ListNode *head, Rank<4>) { grade_write_list(head); }
inline void write_as(ListNode *head, Rank<4>) { grade_write_list(head); }
#endif
#ifdef GRADE_USES_TreeNode
inline void read_as(TreeNode *&into, const grade_value &value, Rank<4>) { into = grade_tree(&value); }
inline void write_as(const TreeNode *root, Rank<4>) { grade_write_tree(root); }
inline void write_as(TreeNode *root, Rank<4>) { grade_write_tree(root); }
#endif

template <class T> auto read_as(T &into, const grade_value &value, Rank<4>) -> decltype(void(into.has_value())) {
    if (!value.is_null) grade::read(into.emplace(), value);
}
inline void read_as(char &into, const grade_value &value, Rank<4>) { into = value.text ? *value.text : char(value.integer); }
template <class T> auto read_as(T &into, const grade_value &value, Rank<3>) -> decltype(void(into.substr(0))) {
    into = T(value.text, value.size);
}
template <class T> auto read_as(T &into, const grade_value &value, Rank<2>) -> decltype(void(into.second)) {
    grade::read(into.first, value.items[0]);
    grade::read(into.second, value.items[1]);
}
template <class T> auto read_as(T &into, const grade_value &value, Rank<1>) -> decltype(void(into.end())) {
    for (long at = 0; at < value.size; at++) {
        typename T::value_type item;
        grade::read(item, value.items[at]);
        into.insert(into.end(), item);
    }
    // Drops the spare capacity, so that a sanitizer catches an index just past the end.
    T(into).swap(into);
}
template <class T> void read_as(T &into, const grade_value &value, Rank<0>) {
    const bool is_float = T(0.5) != T(0) && T(0.5) != T(1);
    into = is_float ? T(value.real) : T(value.integer);
}

inline void write_number(bool value) { grade_write_truth(value); }
inline void write_number(char value) { grade_write_bytes(&value, 1); }
inline void write_number(const char *value) { grade_write_text(value); }
inline void write_number(char *value) { grade_write_text(value); }
template <class T> void write_number(T value) {
    if (T(0.5) != T(0)) grade_write_real(value);
    else grade_write_integer(value);
}
template <class T> auto write_as(const T &value, Rank<4>) -> decltype(void(value.has_value())) {
    if (value) grade::write(*value);
    else grade_write("null");
}
template <class T> auto write_as(const T &value, Rank<3>) -> decltype(void(value.substr(0))) {
    grade_write_bytes(value.data(), value.size());
}
template <class T> auto write_as(const T &value, Rank<2>) -> decltype(void(value.second)) {
    grade_write("["), grade::write(value.first), grade_write(", "), grade::write(value.second), grade_write("]");
}
template <class T> auto write_as(const T &value, Rank<1>) -> decltype(void(value.end())) {
    const char *gap = "";
    grade_write("[");
    for (const typename T::value_type &item : value) grade_write(gap), grade::write(item), gap = ", ";
    grade_write("]");
}
template <class T> void write_as(const T &value, Rank<0>) { write_number(value); }

template <class T> void read(T &into, const grade_value &value) { read_as(into, value, Rank<4>()); }
template <class T> void write(const T &value) { write_as(value, Rank<4>()); }
}
