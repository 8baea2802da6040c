/* The nodes that the program uses and does not define. */
#ifdef GRADE_LACKS_ListNode
struct ListNode {
    int val;
    struct ListNode *next;
#ifdef __cplusplus
    ListNode(int value = 0, ListNode *rest = 0) : val(value), next(rest) {}
#endif
};
#endif

#ifdef GRADE_LACKS_TreeNode
struct TreeNode {
    int val;
    struct TreeNode *left, *right;
#ifdef __cplusplus
    TreeNode(int value = 0, TreeNode *one = 0, TreeNode *other = 0) : val(value), left(one), right(other) {}
#endif
};
#endif
