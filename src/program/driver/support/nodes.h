/* Makes linked lists and trees of JSON lists, and writes them back. A cycle is cut off at GRADE_MAX_NODES. */
#define GRADE_MAX_NODES 1000000

/* The called function may free a node in its language's own way. */
#ifdef __cplusplus
/* A program's own node may have any of these constructors. Of those that it has, the first is taken. */
template <class Node> auto grade_new(int, int) -> decltype(new Node{0}) { return new Node{0}; }
template <class Node> auto grade_new(int, long) -> decltype(new Node(0, nullptr)) { return new Node(0, nullptr); }
template <class Node> auto grade_new(int, long) -> decltype(new Node(0, nullptr, nullptr)) {
    return new Node(0, nullptr, nullptr);
}
template <class Node> Node *grade_new(long, long) { return new Node(); }
#define GRADE_NEW(Node) static_cast<Node *>(grade_keep(grade_new<Node>(0, 0)))
#else
#define GRADE_NEW(Node) (struct Node *) grade_allocate(1, sizeof(struct Node))
#endif

#ifdef GRADE_USES_ListNode
static struct ListNode *grade_list(const struct grade_value *list) {
    struct ListNode *head = 0, *node;
    long at;
    for (at = list->size; at-- > 0; head = node) {
        node = GRADE_NEW(ListNode);
        node->val = list->items[at].integer;
        node->next = head;
    }
    return head;
}

static void grade_write_list(const struct ListNode *node) {
    long count;
    grade_write("[");
    for (count = 0; node && count < GRADE_MAX_NODES; node = node->next) {
        if (count++) grade_write(", ");
        grade_write_integer(node->val);
    }
    grade_write(node ? ", ...]" : "]");
}
#endif

#ifdef GRADE_USES_TreeNode
static struct TreeNode *grade_tree(const struct grade_value *list) {
    struct TreeNode **nodes = (struct TreeNode **) grade_allocate(list->size + 1, sizeof *nodes), *node;
    long at, count = 0;
    for (at = 0; at < list->size; at++) {
        if (list->items[at].is_null) continue;
        node = nodes[count++] = GRADE_NEW(TreeNode);
        node->val = list->items[at].integer;
        node->left = node->right = 0;
        if (at % 2) nodes[(at - 1) / 2]->left = node;
        else if (at) nodes[(at - 1) / 2]->right = node;
    }
    return nodes[0];
}

static void grade_write_tree(const struct TreeNode *root) {
    const struct TreeNode **places = (const struct TreeNode **) grade_allocate(1, sizeof *places), **wider;
    long at, copied, count = 1, room = 1, end = 0;
    places[0] = root;
    for (at = 0; at < count && at < GRADE_MAX_NODES; at++) {
        if (!places[at]) continue;
        if (count + 2 > room) {
            wider = (const struct TreeNode **) grade_allocate(room = 2 * room + 2, sizeof *places);
            for (copied = 0; copied < count; copied++) wider[copied] = places[copied];
            places = wider;
        }
        places[count++] = places[at]->left;
        places[count++] = places[at]->right;
        end = at + 1;
    }
    grade_write("[");
    for (at = 0; at < end; at++) {
        if (at) grade_write(", ");
        if (places[at]) grade_write_integer(places[at]->val);
        else grade_write("null");
    }
    grade_write("]");
}
#endif
