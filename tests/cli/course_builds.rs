//! A course's own flags, libraries and `make` targets.

use crate::support::*;

const ANSI: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); return 0; }\n";

#[test]
fn the_courses_flags_replace_ours() {
    needs!("c");
    let place = Place::with_sum();
    place.write("class/ansi.c", ANSI).write("class/modern.c", format!("// a comment\n{ANSI}"));
    place.write("class/plain.c", format!("#ifdef __OPTIMIZE__\n#error optimised\n#endif\n{ANSI}"));
    place.write("class/warned.c", ANSI.replace("a, b;", "a, b, c;"));
    assert_eq!(marks(&graded(&place, "class")), "ansi=100 modern=100 plain=0 warned=100");
    // The problem's reference need not meet an assignment's flags.
    place
        .write("sum/reference.c", format!("// ours\n{SUM_C}"))
        .write("sum/tests/secret/unanswered.in", "1 1\n");
    place.write("assignment.toml", "build.c.flags = '-ansi -pedantic -Wall -Wextra -Werror'");
    assert_eq!(marks(&graded(&place, "class")), "ansi=100 modern=0 plain=100 warned=0");
    assert!(place.read("results/feedback/warned.html").contains("unused variable"));
}

#[test]
fn a_flag_that_the_compiler_refuses_costs_no_mark() {
    needs!("c");
    let place = Place::with_sum();
    place.write("class/kim.c", ANSI).write("assignment.toml", "build.c.flags = '-Wal'");
    let results = place.grade("class class --problem sum --json").exits(3).prints("-Wal").json();
    assert_eq!(marks(&results), "kim=null");
    place
        .write("assignment.toml", "build.cc.flags = '-Wall'")
        .grade("class class --problem sum")
        .exits(2)
        .tells("assignment.toml");
}

#[test]
fn a_required_make_target_builds_the_program() {
    needs!("c");
    let place = Place::with_sum();
    place.write("assignment.toml", "build.c.make = 'hw1'");
    place
        .write("class/kim/a.c", ANSI.replace("a + b", "SUM"))
        .write("class/kim/Makefile", "all:\n\tfalse\nhw1: a.c\n\tcc -DSUM=a+b -o hw1 a.c\n");
    place
        .write("class/lee/a.c", ANSI)
        .write("class/lee/Makefile", "all:\n\tcc a.c\n")
        .write("class/park/a.c", ANSI);
    assert_eq!(marks(&graded(&place, "class")), "kim=100 lee=0 park=0");
    assert!(place.read("results/feedback/park.html").contains("Makefile"));
}

#[test]
fn the_courses_libraries_and_jars_are_linked() {
    needs!("c", "java");
    let place = Place::with_sum();
    place.write("add.c", "int add(int a, int b) { return a + b; }");
    place.write("Adder.java", "public class Adder { public static int add(int a, int b) { return a + b; } }");
    for (tool, line) in [("cc", "-c add.c -o add.o"), ("javac", "Adder.java -d classes")] {
        Run::of(&mut place.command_of(tool, line)).exits(0);
    }
    place.zip("course.jar", "classes");
    place.write(
        "assignment.toml",
        "build.c.libraries = ['pthread', 'add.o']\nbuild.java.jars = ['course.jar']",
    );
    place.write("class/kim.c", format!("int add(int, int);\n{}", ANSI.replace("a + b", "add(a, b)")));
    let java = "public class Main { public static void main(String[] x) { var in = new java.util.Scanner(System.in);\n\
        System.out.println(Adder.add(in.nextInt(), in.nextInt())); } }";
    place.write("class/lee.java", java);
    assert_eq!(marks(&graded(&place, "class")), "kim=100 lee=100");
}
