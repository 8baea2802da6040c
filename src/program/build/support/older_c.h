/* GCC 14 and Clang 16 made errors of these warnings. Courses still teach C that triggers them. */
#if defined(__clang__) || __GNUC__ >= 14
#pragma GCC diagnostic warning "-Wimplicit-function-declaration"
#pragma GCC diagnostic warning "-Wimplicit-int"
#pragma GCC diagnostic warning "-Wincompatible-pointer-types"
#pragma GCC diagnostic warning "-Wint-conversion"
#endif
#if defined(__clang__)
#pragma GCC diagnostic warning "-Wreturn-type"
#elif __GNUC__ >= 14
#pragma GCC diagnostic warning "-Wdeclaration-missing-parameter-type"
#pragma GCC diagnostic warning "-Wreturn-mismatch"
#endif
