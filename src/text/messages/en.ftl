# What a learner or a student reads, in English. JSON always has these words. The syntax is Fluent's.

verbatim = { $text }
joined = { $first }{ $separator }{ $second }
about = { $subject }: { $said }
with-help = { $message } ({ $help })
and-more = { $shown } and { $count } more
more-errors = and { $count } more

## Progress and labels

preparing = Preparing
judging = Judging
hunting = Hunting
label-error = error:
label-judge-error = judge error:
label-help = help:
label-note = note:
label-warning = warning:
label-hint = Hint:
label-judgement-note = Note:
label-why = Why:
watching = Watching for changes. Ctrl-C stops.

## A verdict

tests-passed = { $passed }/{ $total } tests
limits = limits { $time }, { $memory }
sandbox = sandbox { $tier }
test-title = Test { $name }
test-without-answer = Test { $name } has no answer, so it is only shown
input = Input
output = Output
expected = Expected
got = Got
from-line = from line { $line }
stderr = Stderr
end-of-stderr = End of stderr
nothing = (nothing)
nothing-printed = (nothing was printed)
output-ends = (the output ends here)
first-difference = first difference
transcript = Transcript
transcript-key = (< to the program, > from it)
earlier-lines = … { $count } earlier lines
nothing-sent = (the program sent nothing; output that is not flushed does not arrive)
nothing-pasted = nothing was pasted
more-with-full = --full shows the whole text.
more-in-json = … (--json has more)
try-hunt = For the smallest input that breaks the program: { $command }
caveat-not-official = not the judge's own tests
caveat-samples = only the samples
caveat-some-tests = only { $count } of { $total } tests
caveat-own-input = only your input
caveat-unanswered = { $count } { $count ->
        [one] input has
       *[other] inputs have
    } no answer
inferred-limit = the time limit of { $time } is inferred from the problem's solutions
unvalidated-input = nothing here can tell whether { $name } is a valid input
may-be-right = this is not the answer that is shown, but the problem may allow others, and has no checker; so the test is not judged
caveat-unsure = { $count } not judged, since other answers may be right
caveat-no-reference = only the samples, since the problem has no reference; speed was not checked
caveat-no-checker = only the samples, since the problem has no checker; speed was not checked
caveat-examples = only the examples; speed was not checked
caveat-pypy = under PyPy3, after { $verdict } under Python 3
caveat-standard = as { $name }

## How a run ended

program-ended = The program { $ending }.
ending-status = exited with status { $status }
ending-signal = was killed by { $signal }
ending-cancelled = was cancelled
ending-cpu = ran out of CPU time
ending-wall = had not ended by the wall-clock limit
ending-memory = ran out of memory
ending-output = printed more than the output limit
ending-scratch = wrote too much to files
ending-tasks = started too many processes or threads
ending-allocation = asked for more memory than it may have
ending-no-file = did not write the file { $file }
output-lacks = The output must contain: { $text }
output-has = The output must not contain: { $text }
output-unmatched = The output must match the regular expression: { $text }
status-rule = The program must exit with status { $status }.
other-status = The program exited with status { $status }, and the test expects { $expected }.
command = Command

## Hints

hint-recursion-limit = the program hits Python's recursion limit; raise that with sys.setrecursionlimit, or see that the recursion ends
hint-too-deep = the recursion goes too deep; see that it ends
hint-stack-memory = a recursion uses up the memory; see that it ends
hint-raised-recursion-limit = the program raises the recursion limit, so a recursion that never ends uses up the memory; see that it ends
hint-newer-standard = the program compiles as { $name }: add --language { $id } or, for a class, languages = ["{ $id }"] in assignment.toml
hint-pypy = the time limit comes from solutions that ran under PyPy; try --language pypy3
hint-missing-module = the program imports `{ $name }`, which is not among its files and is not installed here
hint-pasted = line { $line } of { $file } has { $character } (U+{ $code }), as text pasted from a web page does; type it again
no-break-space = a no-break space
wide-space = a wide space
zero-width-space = a zero-width space
curly-quote = a curly quote
hint-void-main = `main` must return `int`: write `int main()` in place of `void main()`
hint-windows-header = { $header } exists only on Windows; remove it, and calls such as getch() and Sleep()
hint-visual-studio = { $function }_s exists only in Visual Studio; use { $function }, with no size after a string
hint-final-input = after the answer, the program waits for one more line, as with input("Press Enter"); nobody types here, so remove that read
hint-local-file = the program opens { $file } and never reads standard input, which is where the test is
hint-case = the output differs only in upper and lower case
hint-precision = the output differs only in the precision or form of its numbers
hint-prompts = the answer is there, but so are prompts or debug lines; print only the answer, and the rest to stderr
hint-overflow = { $got } in place of { $expected } looks like an integer overflow; use a wider type, such as { $wide }, also for products on the way
hint-newer-version = this looks written for { $language } { $needed } or later, and this is { $own }
hint-boost = the program includes Boost, which is not installed here; { $fix }
hint-only-defines = the file only defines a solution and never calls it, as on Programmers or LeetCode, but this problem wants a program that reads and prints
hint-passes-under-pypy = the program passes this test under PyPy; if the judge offers that, add --language pypy3
hint-install-pypy = the program may pass under PyPy, which is tried too once it is installed
hint-newer-csharp = this may be recent C#, which Mono's compiler does not know: a local function, a top-level statement or `new()` with no type

## Hunting

hunt-effort = { $count } { $count ->
        [one] input
       *[other] inputs
    } in { $seconds } s, seed { $seed }
hunt-nothing = No counterexample among { $effort }.
hunt-no-proof = That is no proof: a longer --budget tries more.
hunt-found = found after { $effort }
hunt-from-test = from test { $test } ({ $before } bytes, now { $after })
hunt-unshrunk = not shrunk, since nothing can tell which inputs are valid
hunt-cut-short = a longer --budget may find a smaller one
hunt-saved = Saved as { $file }. Run it again with:
hunt-again = Run it again with:
hunt-keep = To find it again and keep it as a file, add: { $flags }
why-at = { $cause } at { $place }
why-recursion = the recursion goes too deep
why-division = a division by zero
why-overflow = an integer overflow
why-index = an index out of range
why-empty = an empty container is used
why-freed = memory is used after it was freed
why-pointer = a null or stray pointer is used
why-no-return = a function ends without returning a value
why-assertion = an assertion fails
why-crash = the program crashes ({ $reason })
why-unfinished = the run did not finish, so the checks for a bad index, overflow or division prove nothing
why-growth = time grows as { $growth }, { $time } at { $name } = { $size }
why-exponential = time grows exponentially, { $factor } times over with each step of { $name }
why-hottest = { $percent }% of the time is on line { $line } of { $file }
why-both = { $first }; { $second }
about-seconds = about { $count } s
about-minutes = about { $count } minutes
about-hours = about { $count } hours
over-a-day = more than a day
hunt-guessed = this input is drawn from a guessed format, so check that the problem allows it:
hunt-no-checker = there is no checker, so another answer may also be right; if so, add --checker
hunt-rules-exhausted = That seems to be every input that the rules allow; only wider rules would give more.
hunt-generator-exhausted = The generator gives no new inputs. Make it vary more with its seed, or add --validator or --input.
hunt-guess-exhausted = The tests show no more inputs. Add more tests or a --validator, or widen what `grade infer` prints and give it as --input.
hunt-tests-exhausted = No more inputs could be made from the tests. Add --generator or --input.
hunt-no-format = nothing says what an input looks like
hunt-give-format = add --problem with a folder of tests, --input FILE or --generator PROGRAM
hunt-passed-over = some inputs were passed over: { $cause }
hunt-problem-at-fault = the problem is at fault, and not the program: { $cause }
    on this input:
    { $input }
hunt-mend-reference = mend the reference or, if the input should not be allowed, tighten the rules or the validator
hunt-no-input = no input can be made: { $cause }
hunt-check-rules = check the rules
inferred = Guessed from { $count } { $count ->
        [one] input
       *[other] inputs
    }. The ranges are those seen; widen them to the statement's.
inferred-and-corrected = Guessed from { $count } { $count ->
        [one] input
       *[other] inputs
    }, and widened as far as the validator allows.
inferred-nothing = no format was found that reads the inputs of { $problem }
inferred-write-it = write the [input] declaration yourself, or give `grade hunt` a --generator
inferred-rejected = the validator rejects the inputs that this declaration gives, so the declaration needs more rules
why-nothing = with all checks on, the program makes no bad index, signed overflow or division by zero on this input; a value that is cut to fit a narrower type is not checked
why-no-error = the program runs to its end with no error on this input
why-overflow-unchecked = the program runs to its end with no error, but { $language } does not check for overflow; if the numbers get large, use { $wide }
why-narrowing = probably a 64-bit value that is cut to fit a narrower type
why-unit-test = the message of the failed test says where it fails
hunt-possible = A possible counterexample ({ $verdict }), if the statement allows this input
hunt-only-changed = no generator made this input: it is our change to one of the problem's, and the statement may not allow it though the validator does
hunt-only-guessed = no generator made this input: it is drawn from our guess at the format, and the statement may not allow it though the validator does
hunt-cut-down = this input is cut down from a contributor's test or generated input, on which the program fails too; check that the statement allows it
hunt-oddity = { $remark }. Unlike in all the problem's tests, { $oddity }
input-of-contributor = the input is from a contributor's test or generator, and not from the judge; check that the statement allows it
hunt-guess-may-be-why = The format was guessed, and the guess may be why: no --budget reaches an input outside it. Widen it, and give it as --input:
hunt-mostly-passed-over = { $count } more inputs were passed over, since they were not valid or the reference failed on them.
hunt-give-against = write a simple solution that is surely right, and add --against with its file
hunt-failed = the hunt could not be made: { $cause }
label-hunt = Hunt:
hunt-found-one = a hunt found an input that breaks the program
hunt-none-among = A hunt found no counterexample among { $count } inputs.
hunt-only-arguments = these arguments are made from the signature, and may break a rule of the statement, such as that a list is sorted
hunt-answers-unchecked = the results were not compared, since the statement allows several answers: only a crash, a timeout or a wrong type could be found. To find a wrong answer, add --checker

## Errors

cannot-read = cannot read { $path }: { $cause }
broken-link = { $path } is a broken link: there is no { $target }
mend-the-link = restore what it points to, or remove the link if nothing needs it
cannot-write = cannot write { $path }: { $cause }
cannot-unpack = cannot unpack { $path }: { $cause }
cannot-listen = cannot listen on port { $port }: { $cause }
check-permissions = check the path and its permissions
no-such-file = there is no { $path }
no-source-there = name a source file, a folder or an executable; that folder holds no source
sources-there = the sources there are: { $names }
likely-source = did you mean { $name }? the sources there are: { $names }
did-you-mean = did you mean `{ $name }`?
no-problem-here = no problem is named, and this folder is not one
name-a-problem = add --problem NAME or --problem FOLDER (see `grade list`), or link to the problem in the first comment; or only run it, with `grade run { $path }`
import-what = give a .prob file from .cph/, or use --listen; for a package, see `grade convert`
not-installed = { $language } is not installed: { $cause }
unknown-language = { $path } is not in a known language, nor a program for this machine
name-the-language = name the language with --language; `grade doctor` lists them
name-the-program = name the program's own file or folder, or choose with --language
name-one-problem = name one problem, such as `{ $name }`
invalid-input = { $name } is not a valid input of { $problem }: { $cause }
need-not-handle = a program need not handle such an input
unknown-problem = there is no problem `{ $name }`
unknown-language-id = unknown language `{ $id }`
not-in-collections = there is no problem `{ $name }` here or in your collections
not-regular-file = { $path } is not a regular file
add-a-collection = add a collection of problems with `grade collection add FOLDER` or a git URL; for Baekjoon's numbers: grade collection add { $url }
search-or-import = `grade collection add` adds another collection, `grade list WORD` searches titles, `grade collection update` fetches new problems, and `grade import --listen --out .` takes one from the browser
see-list = `grade list` shows the problems
see-doctor = `grade doctor` lists the languages
no-tests = found no tests in { $path }
what-a-problem-is = a problem is a folder or zip with pairs such as 1.in and 1.out, or an ICPC or Polygon package; `grade add-test` makes a pair
what-classroom-needs = a GitHub Classroom assignment has .github/classroom/autograding.json, or a workflow with Classroom's grading actions; any other problem has pairs such as 1.in and 1.out
no-reference = { $problem } cannot be judged: it has no reference solution
add-a-reference = put a right solution into { $folder } as correct.cpp
add-the-extension = add the extension
add-tests = add inputs and answers, such as 1.in and 1.out; a problem with no tests accepts nothing
add-the-input = add { $path }, or remove the answer
add-reference-file = add a reference solution, such as reference.cpp, to the problem's folder
add-the-answer = add { $path }, or a reference solution to make it
no-checker = { $problem } cannot be judged: it has many right answers, and no checker
no-interactor = { $problem } cannot be judged: it is interactive, and has no interactor
no-sandbox = no sandbox works here, so programs can do whatever you can; `grade doctor` says why
no-source-in = { $path } holds no { $language } source
no-program-in = { $path } holds no program in a known language
no-problem-at = there is no problem at { $path }
no-such-test = { $problem } has no test `{ $name }`
no-samples = { $problem } has no sample tests
no-tests-in-problem = { $path } has no tests
no-inputs = { $problem } has unit tests or a grader of its own, and so no inputs
no-reference-solution = { $problem } has no reference solution
no-answer = { $path } has no answer
no-starter = { $problem } has no starter code in { $language }
only-run = `grade run FILE` runs a program on an input of your own
see-starters = leave out --starter to see the starter code in each language that has one
only-functions-have-starters = only a problem with a [function] has starter code; leave out --starter to see the whole problem
tests-left-out = { $count } { $count ->
        [one] test is
       *[other] tests are
    } left out; for example, { $example }
needs-boost = { $name } includes Boost, which is not installed
no-such-command = there is no command or file called { $name }
see-help = `grade --help` lists the commands
machine-lacks = this machine lacks { $what }
install-what-lacks = install it for the whole system or in a virtual environment on PATH; grade downloads and installs nothing
grader-runs-whole = { $problem } has a grader of its own, which runs all its tests; leave out --test and --samples
run-needs-program = { $problem } runs commands of its own, and builds no program; leave out --problem
save-notebook-again = open it in Jupyter with a Python kernel, and save it again

## Running, importing and adding tests

type-the-input = Type the input, and end it with Ctrl-D.
paste-the-input = Paste the input, and end it with Ctrl-D.
paste-the-answer = Paste the answer, or nothing, and end it with Ctrl-D.
paste-or-name = paste the input, or name its file with --input
test-added = Added { $file }.
listening = Listening on port { $port }. Click Competitive Companion's button on a problem or a contest. Ctrl-C stops.
imported = Made { $folder }, with { $count } { $count ->
        [one] sample
       *[other] samples
    }. In that folder, run: { $command }
imported-before = { $folder } is there already; only files that it lacked were added.
other-languages = --locale also takes: { $codes }
returned = { $call } returned { $got }, expected { $expected }
ending-no-return = ended before the function returned
ending-early = ended before the test did
ending-rejected = was rejected by the interactor: { $said }
test-file-not-compiled = { $file } does not compile with this program: { $said }
hint-return = the function prints its result; return it instead
hint-no-return = the function ends with no `return` on this input
hint-tests-not-loaded = no test could even start: a name that the tests use may be missing, or top-level code may have a syntax error, crash or wait for input
hint-tests-not-loaded-package = no test could even start: the tests may not expect `package { $name }`, or a name that they use may be missing
why-leak = allocated memory is never freed
why-undefined = undefined behaviour
printed = Printed, which does not count
call = Call
check-by-teacher = marked by the teacher
starter-code = Starter code
label-tests = tests
label-skipped = skipped
check-not-compiled = The program does not compile.
check-forbidden = `{ $item }` is not allowed, and is used at { $place }.
check-required = `{ $item }` is required, and is not used.
check-both = { $first } { $second }
check-sanitizer = On one of the tests, { $fault }.
check-unsure = `{ $item }` may be used at { $place }, and only a person can tell.
check-other-language = This cannot be checked automatically in { $language }.
check-no-sanitizers = The program could not be built with sanitizers.
check-command-ended = The command { $how }.
check-language-flag = check --language
check-right-file = check that it is the right file
check-the-path = check the path
file-judged = is judged for { $problem }
file-unused = is not part of a judged program
file-own-test = is a test, and not part of the program
file-not-program = is not a program
file-empty = is empty
file-archive = is a .{ $extension } archive, and only zips are opened
file-unreadable = cannot be read: { $cause }
file-other-attempt = is in an attempt that does not count
file-clutter = is clutter or build output
sum-adjusted = Changed by the teacher (a mark stays within 0 and 100)
sum-overridden = Set by the teacher, in place of the above
sum-judge-error = The judge had a fault, so there is no mark yet
sum-no-program = No program was found for this problem
sum-due-and-handed-in = Due { $deadline }, and handed in { $time }
sum-due-and-marked-late = Due { $deadline }. The course system marks the work late and gives no time, so it costs the least that late work does
sum-marked-late = The course system marks the work late and does not say by how much, so it costs the least that late work does
sum-rate-per-hour = Lateness costs { $rate }% for each hour begun: { $count } × { $rate }% = { $percent }%
sum-rate-per-day = Lateness costs { $rate }% for each day begun: { $count } × { $rate }% = { $percent }%
sum-rate-once = Lateness costs { $rate }%, however late the work is
sum-rate-at-most = { $cost }, but at most { $most }%
sum-late = Late: { $percent }% of { $earned } is taken off
sum-so-far = So far, before the teacher has finished marking
sum-of-problem = Mark for { $problem }, out of 100
sum-of-problem-so-far = { $problem }, so far
sum-group = Group “{ $name }”: { $points } of { $most } points
sum-not-compiled = The program does not compile, so no test was run
sum-all-or-nothing = The tests earn { $worth } only if all pass in full, and { $passed } of { $total } passed
sum-secret-tests = { $passed } of { $total } secret tests passed (samples earn nothing): { $passed } ÷ { $total } × { $worth }
sum-tests = { $passed } of { $total } tests passed: { $passed } ÷ { $total } × { $worth }
sum-groups = The groups together: { $points } ÷ { $most } × { $worth }
sum-combined = By this problem's rules, the groups make { $percent }% of { $worth }
sum-check = “{ $name }”, worth { $worth }
sum-check-pending = “{ $name }”, worth { $worth }: not marked yet
sum-weighted = { $problem }, with a weight of { $weight } in { $all }: { $mark } × { $weight } ÷ { $all }
sum-total = Mark, out of 100 (added up before rounding)
page-not-marked = Not marked yet
page-excused = Excused
page-so-far = { $score } so far
page-unclear = It is not clear which of your files are the program. See the list of your files below.
page-comment = From your teacher
page-sum = How the mark is made
page-no-program = No program was judged for this problem. “Your files” says what became of each file. A program is found by the problem's name in that of its file or folder, such as “{ $problem }.py”.
page-accepted = Your program passed every test.
page-only-samples = Only the samples were run.
page-only-built = Your program was found, and it builds. There is no test to run here.
page-some-failed = Your program did not pass every secret test.
page-wrong = Your program ran, and gave a wrong answer on at least one test.
page-grader-failed = Your work does not pass at least one test of the course's grader.
page-unit-test-failed = At least one unit test fails with your program.
page-spacing = Your answer is right, but its spaces or line breaks are not.
page-slow = Your program took longer than the limit of { $limit } for one test.
page-memory = Your program used more memory than the limit of { $limit }.
page-output = Your program printed far more than the answer needs.
page-crashed = Your program stopped with an error while it ran.
page-not-compiled = Your program could not be compiled. The compiler's words are below.
page-judge-error = The judge had a fault, which is not yours and costs you nothing.
page-no-graders-result = The course's grader gave no result for this work, so your teacher will look at it. Check that it builds, and that it ends.
page-next = What to try next
next-wrong = Try the smallest and the largest inputs that the problem allows, and work out the answers by hand.
next-shown = Run your program on the input below, and compare its output with the expected one.
next-spacing = Print exactly what the statement asks for, with the same spaces and lines.
next-slow = Look for a loop that never ends or a read that waits for more input. Otherwise you need a faster method.
next-memory = Look for a recursion that never ends, or for an array that is larger than it needs to be.
next-output = Look for a loop that never ends, and remove what you print for debugging.
next-crashed = Run your program on the smallest and the largest inputs that the problem allows, and read the error that it stops with.
next-read-statement = Go through the statement line by line, and test each thing that it asks for.
next-read-failure = Read what happened in the failed run below, and try the same yourself.
next-crash-line = Start at the line above, and work out which values can reach it.
next-not-compiled = Mend the first error, and compile again: the later ones often follow from it.
page-crash-line = Your program goes wrong in { $file }, at line { $line }: { $cause }.
page-crashes = the program crashes
page-counterexample = An input that breaks your program
page-guessed = The input is drawn from this guessed format, so check that the problem allows it
page-input-too-long = The input is too long for this page. All of it is in the class's results.json, which the teacher has.
page-hunt-nothing = We looked for a small input that breaks your program and found none.
page-tests = Each test
page-secret-test = secret { $number }
page-test-points = points: { $points }
page-your-output = What the program did
page-ran = Your program ran to its end
page-where-differs = Where they differ
page-files = Your files
page-no-files = No file of yours was found.
caveat-only-built = the program builds; there is no test to run
sum-stopped = After too many timeouts the program was stopped. Tests not run, which earn nothing: { $count }
file-data = is in the program's folder when it runs
file-cannot-run = may be code in a language that cannot be run here
test-not-reported = the framework did not report this test for this program
test-skipped = the test, or a part of it, was skipped
test-partly-passed = the test gives { $percent }% of its points
doubt-test-not-run-alone = A test hangs or crashes, and the command cannot run the others apart from it.
doubt-unlisted-file = { $file } loads with no program and there is no reference solution, so the number of its tests is not known.
page-tests-not-compiled = Your program compiles, but the tests do not compile with it: a name or a signature differs from what they call.
page-test-not-compiled = does not compile with your program
page-tests-not-loaded = The tests could not load your program, so none of them was run.
page-autograder-failed = Nothing was judged, and this costs you nothing: the autograder has a fault, or no sandbox works here. Tell your teacher, who can read the cause in the autograder's log.
next-tests-not-compiled = Compare the name, the parameters, the result type and the visibility of each class and function with the statement.
next-unit-test = Read the message of the failed test below, and run that test yourself.
doubt-prompt = The output is right if some of its text only asks for input, and the judge cannot tell whether it does.
doubt-waits-for-more = The program can give the right answer, and fails because it reads on past the end of the input.
doubt-encoding = The output differs in a character outside ASCII, and a file was read as { $name } by a guess. Judging again with --encoding NAME settles it.
doubt-utf8 = The output differs in a character that may have been saved in a code page such as CP949, and was read as UTF-8. Judging again with --encoding NAME settles it.
encoding-stated = read as { $name }: { $files }
encoding-guessed = read as { $name }: { $files }; if that is wrong, add --encoding NAME
cache-unusable = cannot use the cache in { $folder } ({ $cause }), so nothing is kept; set GRADE_CACHE_DIR to a writable folder with room
cache-cleared = the cache is cleared
choose-from = choose from: { $names }
choose-a-port = choose another with --port, and add it to the extension's custom ports
free-space = free some space
free-space-or-move = free some space, or set TMPDIR
on-test = on test { $name }: { $cause }
left-in-argument = { $call } left { $got } in `{ $name }`, expected { $expected }
call-returned = call { $number }, { $call }, returned { $got }, expected { $expected }
test-has-other-answer = { $path } has this input already, with another answer
edit-the-answer = if that answer is wrong, correct it in { $path }
test-does-not-fit = the test does not fit `{ $name }`, and was not added: { $cause }
write-json = write the input as one JSON list of the arguments, and the answer as JSON
write-json-like = write the input as one JSON list of the arguments, such as { $input }, and the answer as JSON, such as { $answer }

## Why a program cannot be built

build-compiler-ended = The compiler { $ending }.
build-which-binary = Cannot tell which binary to run. Set `default-run` in Cargo.toml.
build-no-main-class = No class has a `public static void main(String[] args)` method.
build-two-main-classes = Both { $one } and { $other } have a main method. Call the one to run `Main`.
build-which-start = Cannot tell which file starts the program: { $names }. Call it `main`.
build-make-too-many = it makes too many files
build-make-target-fails = `make { $target }` must build the program, but { $cause }.
build-make-library = it makes a shared library, which a run would not have
build-make-nothing = it makes no executable from { $file }
build-make-several = it makes several executables
build-no-make = `make` is not installed
build-with-makefile = With { $makefile }:
build-too-large = The compiled program is too large.
build-no-program = The compiler made no program.
build-needs-make = the program has a Makefile, and `make` is not installed
build-wrong-signature = `{ $name }` does not have the expected parameters and result.
build-no-function = There is no function `{ $name }`.
build-other-functions = There is no function `{ $name }`, free or in a class `Solution`, only { $others }.
build-expected = Expected: { $head }
build-inexpressible = This function cannot be written in this language.
build-no-driver = A function cannot be judged in { $language }. Write it in Python, Java, C, C++, Rust or JavaScript.
build-other-language = The tests are for a program in { $wanted }, and this is { $found }.
build-language-not-allowed = { $language } is not allowed here. Use one of: { $allowed }.
build-too-long = The source is longer than the limit of { $limit }.
build-no-makefile = The program must be built by `make { $target }`, and it has no Makefile.
build-does-not-compile = { $name } does not compile:
build-no-class = There is no class `{ $name }`.
build-no-constructor = `{ $name }` has no constructor with the expected parameters.
build-no-method = `{ $class }` has no method `{ $name }` with the expected parameters and result.

## What is said of a program as a whole

note-makefile-fails = { $makefile } fails, so the sources were compiled without it: { $cause }
note-builds-without = the program builds only without { $files }, which it does not need
note-tampering = the program's passes may be false, so read the source: { $signs }
note-replaced = { $file } is replaced by the teacher's file of that name
note-settings-left-out = { $file } is left out, since only the teacher's settings hold for the tests
note-judged-with = { $path } is judged with { $files }
note-stale-executable = judging { $source }, not the executable { $executable }, which may be stale
note-unused-tests = not used, though named like tests: { $files }
note-unused-checker = { $file } is not used: name it in problem.toml
note-only-stored-tests = only the tests in data/ are judged: { $cause }

## Which files are the program

flag-file = { $file } { $fate }
flag-too-large = { $file } is too large to be in the program's folder, so it is left out
flag-notebook = { $file } is no notebook of Python that can be read
flag-unknown-language = { $file } may be code in a language that cannot be run here; languages.toml adds languages
flag-reads-as-code = { $file } reads as code, so it is taken for a .{ $extension } file
flag-choice-missing = the assignment chooses { $file }, and no such source was handed in
flag-no-problems-name = { $file } is named after none of the problems, so it is not judged
flag-among-others = { $file } lies among the programs for several problems, and is named after none
flag-clash = { $one } and { $other } define the same things, so neither is judged
flag-left-out-for-clash = { $dropped } defines what { $kept } does, so it is left out
flag-too-many = more than { $limit } files could be the program for { $problem }, so none is judged: { $files }
flag-in-place-of = { $judged } is judged for { $problem }, since { $others } is in no language that can be used for it
flag-tie = any of { $files } could be the program
flag-has-rivals = { $judged } is judged, though { $others } could also be the program
flag-not-part = not part of the program: { $files }
flag-open = the mark for { $problem } is open: { $doubt }
flag-late = late, handed in at { $time }
flag-unknown-time = the time of the hand-in is not known, so nothing is taken off
flag-earns = { $file } earns { $mark }
flag-earns-no-mark = { $file } earns no mark
flag-rivals-open = several files could be the program for { $problem }: { $marks }, so the mark is open
flag-rivals-first-counts = several files could be the program for { $problem }: { $marks }, and the first counts

## Why a file cannot be read

unread-large-source = it is over the limit of { $limit } for a source
unread-nested = zips are nested more than { $limit } deep
unread-unpacks-large = it unpacks to more than the limit of { $limit } MB
unread-deep = it is over the limit of { $limit } folders deep
unread-link = it is a link, and it leads out of the hand-in
unread-not-zip = it is damaged, or not a zip
unread-damaged = it is damaged
unread-many-entries = it has more than the limit of { $limit } entries
unread-long-name = a name in it is over the limit of { $folders } folders or { $bytes } bytes
unread-password = it has a password
unread-damaged-entry = it is damaged in the zip, or larger than it claims

## Why an input is not valid

invalidity-not-text = it is not UTF-8 text
invalidity-at-line = line { $line }: { $mistake }
invalidity-expected = expected { $wanted }, not { $found }
invalidity-end-of-input = the end of the input
invalidity-end-of-line = the end of the line
invalidity-rule = `{ $rule }` does not hold
invalidity-rule-with = `{ $rule }` does not hold, with { $values }
invalidity-count = the part that follows cannot be repeated { $count } times
invalidity-space-before = there is a space too many before `{ $name }`
invalidity-space-in = there is a space too many in `{ $name }`
invalidity-character = `{ $name }` has the character { $character }, which is not in its alphabet
invalidity-integer = an integer for `{ $name }`
invalidity-decimal = a number with up to { $places } decimal places for `{ $name }`
invalidity-arguments = expected one JSON array of the arguments: [{ $names }]
invalidity-in-argument = in `{ $name }`, { $cause }
invalidity-json = it is not JSON ({ $cause }); write strings in double quotes, lists in [ ], and true or false
invalidity-64-bits = { $value } is not an integer of 64 bits
invalidity-type = { $value } is not of the type { $kind }
invalidity-validator = { $name } rejects it: { $said }
invalidity-validator-ended = { $name } rejects it: it { $ending }
invalidity-calls = expected a list of names that starts with "{ $name }", and then a list with the arguments of each
invalidity-method = { $class } has no method `{ $name }`

## Collections

collection-own-folder = { $name } is your own folder, so it is read as it is
collection-removed = { $name } is no longer searched
collection-empty = { $path } holds no problem in a known format
collection-none = There are no collections. Add one with: grade collection add FOLDER|GIT-URL
collection-size = { $count } { $count ->
        [one] problem
       *[other] problems
    }
collection-bad-name = `{ $name }` is no name for a collection
collection-give-name = give another with --name
collection-not-folder = { $source } is not a folder
collection-name-source = name a folder of problems, or a git URL
collection-rename-or-remove = give another name with --name, or run `grade collection remove { $name }`
collection-exists = there is already a collection `{ $name }`
collection-cannot-clone = cannot clone { $url }: { $cause }
collection-check-address = check the address, or download it yourself and add the folder
collection-cannot-update = cannot update { $name }: { $cause }
collection-see-status = see `git status` in { $path }
collection-none-added = no collection has been added; to drop a folder that { $variable } lists, change that variable
collection-unknown = there is no collection `{ $name }`
collection-copy-unused = the collection's copy is not used: { $cause }
disk-filled = the disk filled up while compiling
toolchain-cannot-compile = the { $language } toolchain cannot compile a correct program:
toolchain-cannot-run = the { $language } toolchain cannot run a correct program, which { $ending }:
toolchain-check-flags = check the flags and libraries under [build]; AddressSanitizer belongs in a check with `sanitize = true`
toolchain-help = { $fix }; `grade doctor` checks every language
toolchain-not-on-path = `{ $names }` is not on PATH
toolchain-broken = { $path } does not work: { $cause }
too-large-source = { $path } is over the limit of 16 MB for a source
too-large-program = { $path } takes the program over the limit of 256 MB or { $files } files
too-large-file = { $path } is over the limit of { $limit } for such a file
save-the-program = save the program to a file
leave-out-data = leave out data and build output
leave-out-samples = leave out --samples
download-again = download it again, or unpack it yourself and name the folder
could-mean = { $typed } could mean { $names }
several-problems = { $path } is a folder of problems, not one problem
give-in-full = give one of those names in full
read-failed-test = judge the program, and read the message of the test that fails
answer-without-input = { $path } is an answer with no input
list-left-out = { $name } is left out: { $cause }
list-nothing = No problem has that in its name or title.
list-more = { $count } more problems fit; add a word to narrow the search
list-also-searches = `grade list WORD` also searches { $names }
list-problem = Problem
list-kind = Kind
list-tests = Tests
list-limits = Limits
list-title = Title
list-inferred-time = inferred time
list-test-count = { $count } { $count ->
        [one] test
       *[other] tests
    }
request-refused = a request was refused: { $cause }
trying-languages = Trying each language
list-aliases = also called { $names }
list-no-reference = no reference
list-no-checker = no checker
list-not-judged = cannot be judged
list-samples-only = judged only on its samples

## How to install a language. `languages.toml` names these.

install-rust = install Rust with rustup, and a C compiler for its linker
install-c = install gcc, for example with `sudo apt install build-essential`
install-cpp = install g++, for example with `sudo apt install build-essential`
install-python3 = install Python 3, for example with `sudo apt install python3`
install-pypy3 = install PyPy, for example with `sudo apt install pypy3`
install-python2 = install Python 2.7, for example conda-forge's `python=2.7`
install-java = install a JDK, for example with `sudo apt install default-jdk-headless`
install-kotlin = install a JDK and Kotlin, for example conda-forge's `kotlin`
install-go = install Go, for example with `sudo apt install golang-go`
install-javascript = install Node.js, for example with `sudo apt install nodejs`
install-csharp = install Mono, for example with `sudo apt install mono-mcs`
install-ruby = install Ruby, for example with `sudo apt install ruby`
install-haskell = install GHC, for example with `sudo apt install ghc`
install-pascal = install Free Pascal, for example with `sudo apt install fp-compiler`
install-checktestdata = install checktestdata, or `pyctd` with `pip install checktestdata`
install-viva = put a `viva` command on PATH that runs viva.jar
install-pytest = install pytest, for example with `sudo apt install python3-pytest`
install-junit4 = install JUnit 4, for example with `sudo apt install junit4`, or name its jars under [build.java]
install-junit5 = install JUnit 5, for example with `sudo apt install junit5`, or name its jars under [build.java]
install-boost = install it, with `apt install libboost-dev` on Debian or Ubuntu
install-gtest = install GoogleTest, for example with `sudo apt install libgtest-dev libgmock-dev`
install-catch2 = install Catch2 in the version that the tests include, for example with `sudo apt install catch2`, or put its catch.hpp among the tests
install-jest = install jest, for example with `sudo apt install jest` or `npm install --global jest`

## The doctor and the cache

doctor-sandbox = Sandbox
doctor-cache = Cache
doctor-jobs = Jobs
doctor-build = Build
doctor-no-tier = `{ $tier }` is not available: { $cause }
doctor-get-tier = to get it, { $fix }
doctor-no-cgroup = none, so memory is sampled
doctor-get-cgroup = none, so memory is sampled; for a cgroup, start grade with `systemd-run --user --scope -p Delegate=yes`
doctor-untried = { $version } (not tried: it has no `hello` program)
doctor-missing = not installed
doctor-broken = does not work; see below
cache-size = { $size } MB of { $limit }

## What the system says of a file

system-not-found = No such file or directory (os error 2)
system-denied = Permission denied (os error 13)
system-is-folder = Is a directory (os error 21)
system-not-folder = Not a directory (os error 20)

## Mistakes on the command line. English users read those of clap, which say more.

usage-unknown = there is no flag or argument `{ $flag }`
usage-missing = `{ $flag }` needs a value
usage-bad-value = `{ $value }` is no valid value for `{ $flag }`
usage-see-help = add --help for the flags and examples

## Solutions and their sites

site-baekjoon = Baekjoon
site-programmers = Programmers
linked-no-collection = { $problem } cannot be judged: no collection is added, and no sample lies beside the solution
linked-not-in-collections = { $problem } cannot be judged: no collection has it, and no sample lies beside the solution
linked-no-examples = { $problem } cannot be judged: no example was found beside the solution
paste-a-sample = paste a sample with `grade add-test`, in a folder that holds only this problem's solutions
examples-unreadable = { $problem } cannot be judged: its examples are not plain values
examples-unusable = { $problem } cannot be judged: { $cause }
examples-unlike = its examples are not all calls of one function
examples-no-function = no function of the solution takes just what its examples give ({ $names })
examples-unknown-type = `{ $name }` is a `{ $class }`, which only the site can supply
examples-other-type = an example gives { $value } for `{ $name }`, which the solution takes for another type
examples-left-out = { $count } of the { $total } examples cannot be read as values, and are left out
examples-partial = only the returned value is checked, and not what the function leaves in its argument
answer-of-one = the expected output is from { $name }, a contributor's program, and no other reference could confirm it
answer-of-several = the expected output is from { $name }, a contributor's program, and is confirmed by { $others }
references-disagree = the references { $first } and { $other } disagree on these inputs, which are left out: { $inputs }
other-site = { $path } is for a problem on { $site }, but is judged on { $problem }; leave out --problem to judge it on its own
needs-site-library = the program uses `{ $name }` from a library that LeetCode supplies; install that library, and import it in the file
needs-python-2 = the file seems to be for LeetCode's Python 2 and fails under Python 3, the only one in which a function is judged; start from the template for Python3
no-link = nothing says which problem this is for: link to it in a README beside the file, or in its first comment
too-many-files = { $path } holds more than { $limit } files
name-a-smaller-folder = name the folder of your solutions
totals = { $count } { $count ->
        [one] solution
       *[other] solutions
    }:
totals-unjudged = { $count } not judged
totals-slow = Probably too slow: { $count }
totals-hunted = Hunted: { $count }, with a counterexample: { $sure }, with only a possible one: { $possible }
totals-unchanged = Unchanged, and not run again: { $count }
see-details = For the details of one: { $command }
no-solution-here = no file is named, and this folder holds no solution to a known problem
name-a-solution = name a solution's file; `grade .` judges every solution beneath this folder
stdin-for-one = --stdin gives an input to one problem, and these solutions are for several
caveat-examples-and-own = only the examples and your own tests; speed was not checked
scratch-files-left-out = a lone input and output file beside the solution are not used, since that output may be the program's own; to make a test of them, call them 1.in and 1.out
references-leave-no-test = no test is left to judge on: { $cause }
caveat-not-hunted = not hunted, for want of a reference

## Speed, where no test is large

caveat-speed = speed was not checked by the tests, which are all small
label-speed = Speed:
timing = Timing on larger inputs
speed-no-input = no large valid input could be made to time the program on
speed-fine = apart from the tests, a random input with { $name } = { $size } took { $time }; its output was not checked
speed-failed = the program did not end well on a random input with { $name } = { $size }, which the statement may not allow; `grade hunt` looks into that
speed-unclear = a random input with { $name } = { $size } was stopped unfinished, but the time does not clearly grow more steeply than the reference's
speed-estimate = by its growth, the program would take { $time } at { $name } = { $size }; the limit is { $limit }
speed-too-slow = probably too slow: time grows as { $growth }, more steeply than the reference's, to { $time } at { $name } = { $size }, which the validator allows; the limit is { $limit }
speed-check-failed = speed was not checked: { $cause }

## Graders

grader-crashed = the grader { $ending }, so it gave no result that counts
grader-no-result = the grader wrote no results.json, and { $ending }
grader-bad-result = the grader's results.json cannot be read: { $cause }
grader-says = The grader says
setup-ended = The test's set-up { $ending }.
step-failed-before = The step "{ $name }" failed, so this test was not run.
output-differs = The output must be exactly as expected.
doubt-no-full-mark = The grader does not say what a full mark is. `out_of = N` under [[problems]] in assignment.toml settles it.
doubt-full-marks-differ = The grader gives a full mark of { $usual } for most hand-ins, and of { $largest } for one. `out_of = N` under [[problems]] in assignment.toml settles it.
doubt-forging = { $file } reaches for the grader's results, so the teacher must read it before the score counts.
doubt-unusual-result = The result was not written as the grader writes its others, so the teacher must read the hand-in before the score counts.
doubt-grader-failed = The grader { $ending }, and yet its result has no failed test.
doubt-network = A test failed where it needed the network or a system call that the sandbox does not give.
doubt-check-crashed = The check `{ $name }` crashed with { $cause }, so it neither passed nor failed.
doubt-module = The program imports `{ $name }`, which this machine lacks. Installing it, if the course allows it, settles the mark.
doubt-only-tests-changed = The hand-in changes only { $files }, and the teacher's copy replaced that. If it is the student's to write, take it out of the teacher's folder.
doubt-replaced-work = Many students have edited the teacher's files, and this hand-in earns more with its own { $files }. Take any that is theirs to write out of the teacher's folder.
note-own-tests-earn = with its own { $files } the hand-in would earn { $score } points; the teacher's copy counts, so take out of the teacher's folder what students are meant to change
doubt-cut-short = The grader may have stopped early, so { $largest } may not be its full mark. `out_of = N` under [[problems]] in assignment.toml settles it.
doubt-grader-not-ready = The mark waits until the course's grader is ready again.
doubt-own-files = The hand-in has its own { $files }, as few others do, and earns { $score } points without that. If it is the student's to write, take it out of the teacher's folder or give the mark by hand.
note-own-files = with the teacher's { $files } in place of its own, the hand-in would earn { $score } points
doubt-teachers-file = The teacher's { $file } passes a test by itself, and this hand-in has none or another. If it is the student's to write, take it out of the teacher's folder.
doubt-graders-module = The grader imports `{ $name }`, which is neither on this machine nor in any hand-in. If it is a library, installing it settles the mark.

## A term

term-not-graded = not graded yet
term-absent = nothing was handed in
term-open = the mark is still open
term-open-so-far = the mark is still open, and is { $mark } so far
term-open-with-slip-days = { $open }; slip days set aside for it: { $days }
term-slip-days = graded { $mark }; slip days spent: { $days }, which bring back { $points } of the late penalty
term-grace = graded { $mark }; the grace period brings back { $points } of the late penalty
term-excused = { $name }: excused, so it does not count
term-dropped = { $name }: { $mark } is dropped, as one of the lowest marks
term-so-far = The mean of the marks so far
term-total = Mark for the term
term-days-left = Slip days left: { $days }
