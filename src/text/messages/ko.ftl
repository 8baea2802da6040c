# What a learner reads, in Korean. Each message has the id and the variables of its English one.

verbatim = { $text }
joined = { $first }{ $separator }{ $second }
about = { $subject }: { $said }
with-help = { $message } ({ $help })
and-more = { $shown } 외 { $count }개
more-errors = 외 { $count }개

## Progress and labels

preparing = 채점 준비 중
judging = 채점 중
hunting = 반례 찾는 중
label-error = 오류:
label-judge-error = 채점 오류:
label-help = 도움말:
label-note = 참고:
label-warning = 경고:
label-hint = 힌트:
label-judgement-note = 참고:
label-why = 원인:
watching = 파일이 바뀌면 다시 채점합니다. 끝내려면 Ctrl-C를 누르세요.

## A verdict

tests-passed = 테스트 { $passed }/{ $total }
limits = 제한 { $time }, { $memory }
sandbox = 샌드박스 { $tier }
test-title = 테스트 { $name }
test-without-answer = 테스트 { $name }: 정답이 없어 출력만 보여 줍니다
input = 입력
output = 출력
expected = 정답
got = 내 출력
from-line = { $line }번째 줄부터
stderr = 표준 오류
end-of-stderr = 표준 오류의 끝부분
nothing = (없음)
nothing-printed = (아무것도 출력하지 않았습니다)
output-ends = (출력이 여기서 끝납니다)
first-difference = 처음 다른 곳
transcript = 주고받은 내용
transcript-key = (< 받은 줄, > 보낸 줄)
earlier-lines = … 앞의 { $count }줄 생략
nothing-sent = (프로그램이 아무것도 보내지 않았습니다. flush하지 않은 출력은 전달되지 않습니다)
nothing-pasted = 붙여 넣은 내용이 없습니다
more-with-full = 전체를 보려면 --full을 붙이세요.
more-in-json = … (나머지는 --json에 있습니다)
try-hunt = 가장 작은 반례를 찾으려면: { $command }
caveat-not-official = 원래 채점 데이터가 아닙니다
caveat-samples = 예제만 채점했습니다
caveat-some-tests = 테스트 { $total }개 중 { $count }개만 채점했습니다
caveat-own-input = 직접 넣은 입력만 채점했습니다
caveat-unanswered = 입력 { $count }개에 정답이 없습니다
inferred-limit = 시간 제한 { $time }는 문제의 풀이들에서 추정한 값입니다
unvalidated-input = { $name }: 올바른 입력인지 확인할 방법이 없습니다
may-be-right = 제시된 답과 다르지만, 문제에 다른 답도 있을 수 있고 채점기가 없어 이 테스트는 판정하지 않습니다
caveat-unsure = 다른 답도 가능해 { $count }개는 판정 보류
caveat-no-reference = 정답 코드가 없어 예제로만 채점, 속도는 확인하지 않음
caveat-no-checker = 채점기가 없어 예제로만 채점, 속도는 확인하지 않음
caveat-examples = 예제로만 채점, 속도는 확인하지 않음
caveat-pypy = Python 3에서는 { $verdict }, PyPy3로 통과
caveat-standard = { $name } 기준

## How a run ended

program-ended = 프로그램이 { $ending }.
ending-status = 종료 코드 { $status }번으로 끝났습니다
ending-signal = { $signal } 시그널로 종료되었습니다
ending-cancelled = 취소되었습니다
ending-cpu = CPU 시간을 다 썼습니다
ending-wall = 제한 시간이 지나도록 끝나지 않았습니다
ending-memory = 메모리를 다 썼습니다
ending-output = 출력 제한보다 많이 출력했습니다
ending-scratch = 파일에 너무 많이 썼습니다
ending-tasks = 프로세스나 스레드를 너무 많이 만들었습니다
ending-allocation = 제한보다 많은 메모리를 요청했습니다
ending-no-file = { $file } 파일을 만들지 않았습니다
output-lacks = 출력에 다음 내용이 있어야 합니다: { $text }
output-has = 출력에 다음 내용이 없어야 합니다: { $text }
output-unmatched = 출력이 다음 정규 표현식과 일치해야 합니다: { $text }
status-rule = 프로그램의 종료 코드는 { $status }이어야 합니다.
other-status = 프로그램의 종료 코드는 { $status }번이고, 테스트가 기대하는 종료 코드는 { $expected }번입니다.
command = 명령

## Hints

hint-recursion-limit = 파이썬의 재귀 깊이 제한에 걸렸습니다. sys.setrecursionlimit으로 제한을 늘리거나, 재귀가 끝나는지 확인하세요
hint-too-deep = 재귀가 너무 깊습니다. 재귀가 끝나는지 확인하세요
hint-stack-memory = 재귀 호출이 메모리를 다 썼습니다. 재귀가 끝나는지 확인하세요
hint-raised-recursion-limit = 재귀 깊이 제한을 늘렸기 때문에, 끝나지 않는 재귀는 메모리를 다 씁니다. 재귀가 끝나는지 확인하세요
hint-newer-standard = { $name }에서는 컴파일됩니다. --language { $id } 옵션을 붙이세요. 반 전체를 채점할 때는 assignment.toml에 languages = ["{ $id }"] 줄을 넣으세요
hint-pypy = 시간 제한은 PyPy로 실행한 풀이를 기준으로 합니다. --language pypy3 옵션을 붙여 보세요
hint-missing-module = `{ $name }` 모듈을 불러오는데, 제출한 파일에도 없고 설치되어 있지도 않습니다
hint-pasted = { $file }의 { $line }번째 줄에 { $character }(U+{ $code }) 문자가 있습니다. 웹 페이지에서 붙여 넣을 때 생기니 그 줄을 다시 입력하세요
no-break-space = 줄 바꿈 없는 공백
wide-space = 전각 공백
zero-width-space = 폭 없는 공백
curly-quote = 둥근 따옴표
hint-void-main = `main`은 `int`를 반환해야 합니다. `void main()` 대신 `int main()`을 쓰세요
hint-windows-header = { $header } 헤더는 Windows에만 있습니다. 이 헤더와 getch(), Sleep() 같은 호출을 지우세요
hint-visual-studio = { $function }_s 함수는 Visual Studio에만 있습니다. { $function } 함수를 쓰고, 문자열 뒤의 크기 인자는 지우세요
hint-final-input = 답을 출력한 뒤 input("Press Enter")처럼 한 줄을 더 기다립니다. 채점할 때는 아무도 입력하지 않으니 그 줄을 지우세요
hint-local-file = 프로그램이 { $file } 파일만 열고 표준 입력은 읽지 않습니다. 테스트는 표준 입력으로 주어집니다
hint-case = 대소문자만 다릅니다
hint-precision = 수의 정밀도나 표기 방식만 다릅니다
hint-prompts = 답은 맞지만 안내 문구나 디버그 출력이 섞여 있습니다. 답만 출력하고, 나머지는 표준 오류로 보내세요
hint-overflow = { $expected } 대신 나온 { $got } 값은 정수 오버플로로 보입니다. 중간 계산까지 { $wide }처럼 더 큰 자료형을 쓰세요
hint-newer-version = { $language } { $needed } 이상에 맞춘 코드로 보이는데, 설치된 버전은 { $own }입니다
hint-boost = 프로그램이 쓰는 Boost가 설치되어 있지 않습니다. { $fix }
hint-only-defines = 프로그래머스나 LeetCode에서처럼 solution을 정의만 하고 호출하지 않습니다. 이 문제는 입력을 읽고 출력하는 프로그램이 필요합니다
hint-passes-under-pypy = PyPy로 실행하면 이 테스트를 통과합니다. 채점 사이트가 PyPy를 지원한다면 --language pypy3 옵션을 붙이세요
hint-install-pypy = PyPy에서는 통과할 수도 있습니다. PyPy를 설치하면 그것으로도 채점해 봅니다
hint-newer-csharp = Mono 컴파일러가 모르는 최신 C# 문법일 수 있습니다(지역 함수, 최상위 문, 타입 없는 `new()`)

## Hunting

hunt-effort = 입력 { $count }개 시도, { $seconds }초, 시드 { $seed }
hunt-nothing = 반례를 찾지 못했습니다({ $effort }).
hunt-no-proof = 맞는 풀이라는 증명은 아닙니다. --budget을 늘리면 더 많이 시도합니다.
hunt-found = 반례 발견: { $effort }
hunt-from-test = 테스트 { $test }에서 시작함(원래 { $before }바이트, 지금 { $after }바이트)
hunt-unshrunk = 올바른 입력인지 확인할 수 없어 줄이지 않았습니다
hunt-cut-short = --budget을 늘리면 더 작은 반례가 나올 수 있습니다
hunt-saved = { $file } 파일로 저장했습니다. 다시 실행하려면:
hunt-again = 다시 실행하려면:
hunt-keep = 같은 반례를 다시 찾아 파일로 저장하려면 다음을 붙이세요: { $flags }
why-at = { $place }: { $cause }
why-recursion = 재귀가 너무 깊습니다
why-division = 0으로 나눕니다
why-overflow = 정수 오버플로가 납니다
why-index = 인덱스가 범위를 벗어납니다
why-empty = 비어 있는 컨테이너를 사용합니다
why-freed = 해제한 메모리를 사용합니다
why-pointer = 널 포인터나 잘못된 포인터를 사용합니다
why-no-return = 함수가 값을 반환하지 않고 끝납니다
why-assertion = assert가 실패합니다
why-crash = 비정상 종료합니다({ $reason })
why-unfinished = 실행이 끝나지 않아서 인덱스, 오버플로, 나눗셈 검사로는 알 수 있는 것이 없습니다
why-growth = 시간이 { $growth }에 비례해 늘어나서 { $name } = { $size }일 때 { $time } 걸립니다
why-exponential = { $name } 값이 1 커질 때마다 시간이 { $factor }배가 됩니다
why-hottest = 시간의 { $percent }%를 { $file }의 { $line }번째 줄에서 씁니다
why-both = { $first }. { $second }
about-seconds = 약 { $count }초
about-minutes = 약 { $count }분
about-hours = 약 { $count }시간
over-a-day = 하루 넘게
hunt-guessed = 이 입력은 테스트에서 추측한 형식으로 만든 것입니다. 문제의 조건에 맞는지 확인하세요:
hunt-no-checker = 체커가 없으므로 다른 답도 정답일 수 있습니다. 그렇다면 --checker를 붙이세요
hunt-rules-exhausted = 규칙이 허용하는 입력은 모두 시도한 것 같습니다. 더 찾으려면 규칙을 넓혀야 합니다.
hunt-generator-exhausted = 생성기가 더는 새 입력을 만들지 않습니다. 시드에 따라 더 다양하게 만들거나 --validator 또는 --input을 붙이세요.
hunt-guess-exhausted = 테스트에서 추측할 수 있는 입력은 모두 시도했습니다. 테스트나 --validator를 추가하거나, `grade infer`의 결과를 넓혀 --input으로 주세요.
hunt-tests-exhausted = 테스트만으로는 입력을 더 만들 수 없습니다. --generator나 --input을 붙이세요.
hunt-no-format = 입력이 어떤 형식인지 알 방법이 없습니다
hunt-give-format = --problem으로 테스트 폴더를 주거나, --input 파일 또는 --generator 프로그램을 붙이세요
hunt-passed-over = 일부 입력은 건너뛰었습니다: { $cause }
hunt-problem-at-fault = 프로그램이 아니라 문제에 오류가 있습니다: { $cause }
    입력:
    { $input }
hunt-mend-reference = 정답 코드를 고치세요. 허용되지 않는 입력이라면 규칙이나 검증기를 더 엄격하게 하세요
hunt-no-input = 입력을 만들 수 없습니다: { $cause }
hunt-check-rules = 규칙을 확인하세요
inferred = 입력 { $count }개에서 추측했습니다. 범위는 입력에 나온 값이므로 문제의 조건에 맞게 넓히세요.
inferred-and-corrected = 입력 { $count }개에서 추측하고, 검증기가 허용하는 만큼 넓혔습니다.
inferred-nothing = { $problem } 문제의 입력에 맞는 형식을 찾지 못했습니다
inferred-write-it = [input] 선언을 직접 쓰거나, `grade hunt`에 --generator를 주세요
inferred-rejected = 이 선언으로 만든 입력을 검증기가 거부하므로 규칙이 더 필요합니다
why-nothing = 모든 검사를 켜고 실행했지만, 이 입력에서는 범위 초과, 부호 있는 정수의 오버플로, 0으로 나누기가 없습니다. 더 작은 자료형에 담으면서 잘리는 값은 검사하지 못합니다
why-no-error = 이 입력에서 프로그램은 오류 없이 끝까지 실행됩니다
why-overflow-unchecked = 프로그램은 오류 없이 끝나지만, { $language } 언어는 오버플로를 검사하지 않습니다. 수가 커진다면 { $wide } 자료형을 쓰세요
why-narrowing = 64비트 값을 더 작은 자료형에 담으면서 잘린 것으로 보입니다
why-unit-test = 실패한 테스트의 메시지에 실패한 위치가 나와 있습니다
hunt-possible = 반례 후보 ({ $verdict }): 문제가 이 입력을 허용하는 경우에만 반례입니다
hunt-only-changed = 생성기가 만든 입력이 아니라 문제의 입력을 조금 바꾼 것입니다. 검증기는 통과하지만 문제에서는 허용하지 않을 수 있습니다
hunt-only-guessed = 생성기가 만든 입력이 아니라 추측한 형식에서 뽑은 것입니다. 검증기는 통과하지만 문제에서는 허용하지 않을 수 있습니다
hunt-cut-down = 기여자가 만든 테스트나 생성기의 입력에서 틀려, 그 입력을 줄인 것입니다. 문제가 허용하는 입력인지 확인하세요
hunt-oddity = { $remark }. 문제의 다른 테스트와 다른 점: { $oddity }
input-of-contributor = 이 입력은 채점 사이트가 아니라 기여자의 테스트나 생성기에서 나온 것입니다. 문제가 허용하는 입력인지 확인하세요
hunt-guess-may-be-why = 입력 형식을 추측했기 때문일 수 있습니다. 추측을 벗어난 입력은 --budget을 늘려도 나오지 않으니, 아래 내용을 넓혀 --input으로 지정하세요:
hunt-mostly-passed-over = 입력 { $count }개는 올바르지 않거나 정답 코드가 실패해 건너뛰었습니다.
hunt-give-against = 확실히 맞는 단순한 풀이를 작성해 --against 옵션으로 지정하세요
hunt-failed = 반례를 찾아보지 못했습니다: { $cause }
label-hunt = 반례 찾기:
hunt-found-one = 프로그램이 틀리는 입력을 찾았습니다
hunt-none-among = 입력 { $count }개에서 반례를 찾지 못했습니다.
hunt-only-arguments = 이 인자는 함수의 시그니처를 보고 만든 것이어서, 목록이 정렬되어 있다는 조건처럼 지문의 조건에 어긋날 수 있습니다
hunt-answers-unchecked = 지문이 여러 답을 허용해 결과를 비교하지 않았습니다. 런타임 에러, 시간 초과, 잘못된 타입만 찾을 수 있습니다. 오답을 찾으려면 --checker를 추가하세요

## Errors

cannot-read = { $path } 파일을 읽을 수 없습니다: { $cause }
broken-link = { $path }: 끊어진 링크입니다. { $target }이(가) 없습니다
mend-the-link = 링크가 가리키는 파일을 되살리세요. 쓰지 않는 링크라면 지워도 됩니다
cannot-write = { $path } 파일에 쓸 수 없습니다: { $cause }
cannot-unpack = { $path } 파일의 압축을 풀 수 없습니다: { $cause }
cannot-listen = { $port }번 포트를 열 수 없습니다: { $cause }
check-permissions = 경로와 권한을 확인하세요
no-such-file = { $path } 파일이 없습니다
no-source-there = 소스 파일, 폴더 또는 실행 파일을 지정하세요. 그 폴더에는 소스 파일이 없습니다
sources-there = 그 폴더의 소스 파일: { $names }
likely-source = 혹시 { $name } 아닌가요? 그 폴더의 소스 파일: { $names }
did-you-mean = 혹시 `{ $name }` 아닌가요?
no-problem-here = 문제를 지정하지 않았고, 이 폴더도 문제 폴더가 아닙니다
name-a-problem = --problem 이름 또는 --problem 폴더를 붙이거나(`grade list` 참고) 첫 주석에 문제 링크를 적으세요. 실행만 하려면 `grade run { $path }` 명령을 쓰세요
import-what = .cph/ 폴더의 .prob 파일을 주거나 --listen을 쓰세요. 패키지는 `grade convert`로 변환합니다
not-installed = { $language } 언어가 설치되어 있지 않습니다: { $cause }
unknown-language = { $path }: 어떤 언어인지 알 수 없고, 이 컴퓨터의 실행 파일도 아닙니다
name-the-language = --language로 언어를 지정하세요. 목록은 `grade doctor`에 나옵니다
name-the-program = 프로그램의 파일이나 폴더를 직접 지정하거나, --language로 언어를 고르세요
name-one-problem = `{ $name }`처럼 하나를 지정하세요
invalid-input = { $name }: { $problem } 문제의 올바른 입력이 아닙니다: { $cause }
need-not-handle = 이런 입력은 처리하지 않아도 됩니다
unknown-problem = `{ $name }` 문제가 없습니다
unknown-language-id = `{ $id }` 언어는 없습니다
not-in-collections = `{ $name }` 문제가 여기에도, 추가한 문제 모음에도 없습니다
not-regular-file = { $path }: 일반 파일이 아닙니다
add-a-collection = `grade collection add 폴더` 또는 git 주소로 문제 모음을 추가하세요. 백준 문제 번호를 쓰려면: grade collection add { $url }
search-or-import = 문제 모음 추가는 `grade collection add`, 제목 검색은 `grade list 단어`, 새 문제 받기는 `grade collection update`, 브라우저에서 가져오기는 `grade import --listen --out .` 명령을 쓰세요
see-list = 문제 목록은 `grade list`에 나옵니다
see-doctor = 언어 목록은 `grade doctor`에 나옵니다
no-tests = { $path }에 테스트가 없습니다
what-a-problem-is = 문제는 1.in, 1.out 같은 파일이 든 폴더나 zip, 또는 ICPC, Polygon 패키지입니다. `grade add-test`로 테스트를 만들 수 있습니다
what-classroom-needs = GitHub Classroom 과제에는 .github/classroom/autograding.json이나 Classroom의 채점 액션을 쓰는 워크플로가 있어야 합니다. 그 밖의 문제에는 1.in, 1.out 같은 쌍이 있어야 합니다
no-reference = { $problem } 문제는 정답 코드가 없어 채점할 수 없습니다
add-a-reference = 맞는 풀이를 { $folder } 폴더에 correct.cpp로 넣으세요
add-the-extension = 확장자를 붙이세요
add-tests = 1.in, 1.out 같은 입력과 정답을 추가하세요. 테스트가 없는 문제는 아무것도 통과시키지 않습니다
add-the-input = { $path } 파일을 추가하거나 정답 파일을 지우세요
add-reference-file = 문제의 폴더에 reference.cpp 같은 정답 코드를 넣으세요
add-the-answer = { $path } 파일이나, 정답을 만들 정답 코드를 추가하세요
no-checker = { $problem } 문제는 정답이 여러 개인데 채점기(스페셜 저지)가 없어 채점할 수 없습니다
no-interactor = { $problem } 문제는 인터랙티브 문제인데 인터랙터가 없어 채점할 수 없습니다
no-sandbox = 여기서는 샌드박스가 동작하지 않아 프로그램이 사용자와 같은 권한으로 실행됩니다. 이유는 `grade doctor`로 확인하세요
no-source-in = { $path }에 { $language } 소스가 없습니다
no-program-in = { $path }에 아는 언어로 된 프로그램이 없습니다
no-problem-at = { $path }에서 문제를 찾을 수 없습니다
no-such-test = { $problem } 문제에 `{ $name }` 테스트가 없습니다
no-samples = { $problem } 문제에 예제가 없습니다
no-tests-in-problem = { $path }에 테스트가 없습니다
no-inputs = { $problem } 문제는 단위 테스트나 자체 채점기로 채점하므로 입력이 없습니다
no-reference-solution = { $problem } 문제에 정답 코드가 없습니다
no-answer = { $path } 입력에 정답이 없습니다
no-starter = { $problem } 문제에는 { $language } 시작 코드가 없습니다
only-run = `grade run 파일` 명령으로 직접 입력을 넣어 실행해 볼 수 있습니다
see-starters = --starter를 빼면 시작 코드가 있는 언어가 모두 나옵니다
only-functions-have-starters = 시작 코드는 [function] 문제에만 있습니다. --starter를 빼면 문제 전체가 나옵니다
tests-left-out = 테스트 { $count }개를 제외했습니다. 예: { $example }
needs-boost = { $name }: Boost가 필요한데 설치되어 있지 않습니다
no-such-command = { $name }: 그런 명령도 파일도 없습니다
see-help = `grade --help` 명령으로 쓸 수 있는 명령을 볼 수 있습니다
machine-lacks = 이 컴퓨터에 없는 것이 필요합니다: { $what }
install-what-lacks = 시스템 전체나 PATH에 있는 가상 환경에 설치하세요. grade는 아무것도 내려받거나 설치하지 않습니다
grader-runs-whole = { $problem } 문제는 자체 채점기가 모든 테스트를 실행합니다. --test와 --samples를 빼세요
run-needs-program = { $problem } 문제는 자체 명령을 실행하며 프로그램을 빌드하지 않습니다. --problem을 빼세요
save-notebook-again = Jupyter에서 Python 커널로 열어 다시 저장하세요

## Running, importing and adding tests

type-the-input = 입력을 넣고 Ctrl-D로 끝내세요.
paste-the-input = 입력을 붙여 넣고 Ctrl-D로 끝내세요.
paste-the-answer = 정답을 붙여 넣고 Ctrl-D로 끝내세요. 모르면 비워 두세요.
paste-or-name = 입력을 붙여 넣거나 --input으로 파일을 지정하세요
test-added = { $file } 파일을 추가했습니다.
listening = { $port }번 포트에서 기다립니다. 문제나 대회 페이지에서 Competitive Companion 버튼을 누르세요. 끝내려면 Ctrl-C를 누르세요.
imported = { $folder } 폴더를 만들었습니다(예제 { $count }개). 그 폴더에서 실행하세요: { $command }
imported-before = { $folder } 폴더가 이미 있어, 없는 파일만 추가했습니다.
other-languages = 문제 설명을 읽을 수 있는 다른 언어(--locale): { $codes }
returned = { $call }의 반환값은 { $got }이지만, 정답은 { $expected }입니다
ending-no-return = 함수가 반환하기 전에 끝났습니다
ending-early = 테스트가 끝나기 전에 끝났습니다
ending-rejected = 인터랙터에 의해 거부되었습니다: { $said }
test-file-not-compiled = 이 프로그램과 함께 { $file } 파일을 컴파일할 수 없습니다: { $said }
hint-return = 함수가 결과를 출력합니다. 출력하지 말고 반환하세요
hint-no-return = 이 입력에서 함수가 `return` 없이 끝납니다
hint-tests-not-loaded = 테스트를 시작조차 하지 못했습니다. 테스트가 쓰는 이름이 없거나, 최상위 코드가 오류를 내거나 입력을 기다리는 것일 수 있습니다
hint-tests-not-loaded-package = 테스트를 시작조차 하지 못했습니다. 테스트가 `package { $name }` 선언을 예상하지 않거나, 테스트가 쓰는 이름이 없을 수 있습니다
why-leak = 할당한 메모리를 해제하지 않습니다
why-undefined = 정의되지 않은 동작을 합니다
printed = 출력한 내용 (채점하지 않음)
call = 호출
check-by-teacher = 교사가 채점
starter-code = 시작 코드
label-tests = 테스트
label-skipped = 건너뜀
check-not-compiled = 프로그램이 컴파일되지 않습니다.
check-forbidden = `{ $item }` 사용은 금지되어 있는데, { $place }에서 썼습니다.
check-required = `{ $item }` 사용이 필수인데, 쓰지 않았습니다.
check-both = { $first } { $second }
check-sanitizer = 테스트 중 하나에서, { $fault }.
check-unsure = { $place }의 `{ $item }` 사용 여부는 사람이 확인해야 합니다.
check-other-language = { $language }에서는 자동으로 검사할 수 없습니다.
check-no-sanitizers = 새니타이저를 켜고 프로그램을 빌드할 수 없습니다.
check-command-ended = 검사 명령이 { $how }.
check-language-flag = --language 값을 확인하세요
check-right-file = 맞는 파일인지 확인하세요
check-the-path = 경로를 확인하세요
file-judged = { $problem } 문제의 답으로 채점했습니다
file-unused = 채점한 프로그램에 포함되지 않습니다
file-own-test = 테스트 파일이므로 프로그램에 포함되지 않습니다
file-not-program = 프로그램이 아닙니다
file-empty = 비어 있습니다
file-archive = .{ $extension } 압축 파일인데, zip만 열 수 있습니다
file-unreadable = 읽을 수 없습니다: { $cause }
file-other-attempt = 점수에 반영되지 않는 제출에 있습니다
file-clutter = 빌드 결과물이거나 불필요한 파일입니다
sum-adjusted = 교사가 조정함 (점수는 0점에서 100점 사이)
sum-overridden = 위 점수 대신 교사가 정한 점수
sum-judge-error = 채점기에 문제가 있어 아직 점수가 없습니다
sum-no-program = 이 문제의 프로그램을 찾지 못했습니다
sum-due-and-handed-in = 마감 { $deadline }, 제출 { $time }
sum-due-and-marked-late = 마감 { $deadline }. 수업 시스템이 시각 없이 지각으로만 표시해서 가장 적은 감점을 적용합니다
sum-marked-late = 수업 시스템이 얼마나 늦었는지 없이 지각으로만 표시해서 가장 적은 감점을 적용합니다
sum-rate-per-hour = 지각은 1시간마다(올림) { $rate }% 감점: { $count } × { $rate }% = { $percent }%
sum-rate-per-day = 지각은 하루마다(올림) { $rate }% 감점: { $count } × { $rate }% = { $percent }%
sum-rate-once = 지각은 늦은 정도와 상관없이 { $rate }% 감점
sum-rate-at-most = { $cost }, 단 최대 { $most }%
sum-late = 지각 제출: { $earned }점의 { $percent }% 감점
sum-so-far = 교사의 채점이 끝나기 전의 현재 점수
sum-of-problem = { $problem } 점수 (100점 만점)
sum-of-problem-so-far = { $problem } 현재 점수
sum-group = 그룹 “{ $name }”: { $most }점 중 { $points }점
sum-not-compiled = 컴파일되지 않아 테스트를 실행하지 못했습니다
sum-all-or-nothing = 모든 테스트를 통과해야 { $worth }점을 받습니다. { $total }개 중 { $passed }개 통과
sum-secret-tests = 비공개 테스트 { $total }개 중 { $passed }개 통과 (예제는 점수 없음): { $passed } ÷ { $total } × { $worth }
sum-tests = 테스트 { $total }개 중 { $passed }개 통과: { $passed } ÷ { $total } × { $worth }
sum-groups = 그룹 합계: { $points } ÷ { $most } × { $worth }
sum-combined = 이 문제의 규칙에 따라 { $worth }점의 { $percent }%
sum-check = “{ $name }” (배점 { $worth })
sum-check-pending = “{ $name }” (배점 { $worth }): 아직 채점 전
sum-weighted = { $problem } (가중치 { $all } 중 { $weight }): { $mark } × { $weight } ÷ { $all }
sum-total = 최종 점수 (100점 만점, 반올림 전의 값으로 합산)
page-not-marked = 아직 점수가 없습니다
page-excused = 면제
page-so-far = 현재 { $score }점
page-unclear = 어느 파일이 프로그램인지 분명하지 않습니다. 아래 파일 목록을 확인하세요.
page-comment = 교사의 의견
page-sum = 점수 계산
page-no-program = 이 문제로 채점한 프로그램이 없습니다. 각 파일이 어떻게 처리되었는지는 “제출한 파일”에 있습니다. 프로그램은 “{ $problem }.py”처럼 파일이나 폴더 이름에 든 문제 이름으로 찾습니다.
page-accepted = 모든 테스트를 통과했습니다.
page-only-samples = 예제만 실행했습니다.
page-only-built = 프로그램을 찾았고 빌드에 성공했습니다. 여기에는 실행할 테스트가 없습니다.
page-some-failed = 비공개 테스트 중 일부를 통과하지 못했습니다.
page-wrong = 프로그램은 실행되었지만, 틀린 답을 낸 테스트가 있습니다.
page-grader-failed = 과목 채점기의 테스트 중 통과하지 못한 것이 있습니다.
page-unit-test-failed = 통과하지 못한 단위 테스트가 있습니다.
page-spacing = 답은 맞지만 공백이나 줄바꿈이 다릅니다.
page-slow = 테스트 하나의 시간 제한({ $limit })을 넘겼습니다.
page-memory = 메모리 제한({ $limit })을 넘겼습니다.
page-output = 답에 필요한 것보다 훨씬 많이 출력했습니다.
page-crashed = 실행 도중 오류로 멈췄습니다.
page-not-compiled = 컴파일하지 못했습니다. 컴파일러의 메시지는 아래에 있습니다.
page-judge-error = 채점기에 문제가 있었습니다. 여러분의 잘못이 아니며 감점되지 않습니다.
page-no-graders-result = 과목의 채점기가 이 제출물의 결과를 내지 못해서 교사가 직접 확인합니다. 빌드가 되는지, 실행이 끝나는지 확인해 보세요.
page-next = 다음에 해 볼 것
next-wrong = 문제에서 허용하는 가장 작은 입력과 가장 큰 입력을 넣어 보고, 손으로 구한 답과 비교하세요.
next-shown = 아래 입력으로 프로그램을 실행해 보고, 출력을 정답과 비교하세요.
next-spacing = 문제에서 요구한 공백과 줄바꿈 그대로 출력하세요.
next-slow = 끝나지 않는 반복문이나 입력을 계속 기다리는 곳이 없는지 보세요. 없다면 더 빠른 방법이 필요합니다.
next-memory = 끝나지 않는 재귀나 필요 이상으로 큰 배열이 없는지 보세요.
next-output = 끝나지 않는 반복문이 없는지 보고, 디버깅용 출력을 지우세요.
next-crashed = 문제에서 허용하는 가장 작은 입력과 가장 큰 입력으로 실행해 보고, 멈출 때 나오는 오류를 읽어 보세요.
next-read-statement = 문제 설명을 한 줄씩 읽으며, 요구하는 것을 하나하나 테스트해 보세요.
next-read-failure = 아래의 실패한 실행에서 무슨 일이 있었는지 읽고, 직접 똑같이 해 보세요.
next-crash-line = 위에 나온 줄에서 시작해, 그 줄에 어떤 값이 올 수 있는지 따져 보세요.
next-not-compiled = 첫 번째 오류부터 고치고 다시 컴파일하세요. 뒤의 오류는 그 때문인 경우가 많습니다.
page-crash-line = { $file }의 { $line }번째 줄에서 문제가 생깁니다: { $cause }.
page-crashes = 프로그램이 비정상 종료합니다
page-counterexample = 프로그램이 틀리는 입력
page-guessed = 아래처럼 추측한 형식으로 만든 입력이니, 문제에서 허용하는 입력인지 확인하세요
page-input-too-long = 입력이 너무 길어 이 페이지에 다 싣지 못했습니다. 전체 입력은 교사가 가진 results.json에 있습니다.
page-hunt-nothing = 프로그램이 틀리는 작은 입력을 찾아보았지만 없었습니다.
page-tests = 테스트별 결과
page-secret-test = 비공개 { $number }
page-test-points = { $points }점
page-your-output = 프로그램의 실행 결과
page-ran = 프로그램이 끝까지 실행되었습니다
page-where-differs = 다른 부분
page-files = 제출한 파일
page-no-files = 제출한 파일을 찾지 못했습니다.
caveat-only-built = 빌드됨. 실행할 테스트 없음
sum-stopped = 시간 초과가 반복되어 채점을 멈췄습니다. 실행하지 않아 점수가 없는 테스트: { $count }개
file-data = 프로그램이 실행되는 폴더에 함께 놓입니다
file-cannot-run = 여기서 실행할 수 없는 언어의 코드일 수 있습니다
test-not-reported = 이 프로그램에서는 프레임워크가 이 테스트를 보고하지 않았습니다
test-skipped = 테스트 전체 또는 일부를 건너뛰었습니다
test-partly-passed = 이 테스트의 점수 중 { $percent }%를 받았습니다
doubt-test-not-run-alone = 멈추거나 비정상 종료하는 테스트가 있는데, 명령으로는 나머지 테스트를 따로 실행할 수 없습니다.
doubt-unlisted-file = { $file } 파일은 어느 프로그램으로도 불러올 수 없고 정답 코드도 없어서, 테스트가 몇 개인지 알 수 없습니다.
page-tests-not-compiled = 프로그램은 컴파일되지만 테스트와 함께 컴파일되지 않습니다. 테스트가 호출하는 이름이나 시그니처와 다른 곳이 있습니다.
page-test-not-compiled = 프로그램과 함께 컴파일되지 않음
page-tests-not-loaded = 테스트가 프로그램을 불러오지 못해서 어떤 테스트도 실행되지 않았습니다.
page-autograder-failed = 아무것도 채점되지 않았으며, 점수에는 영향이 없습니다. 자동 채점기에 문제가 있거나 샌드박스가 동작하지 않습니다. 교사에게 알려 주세요. 원인은 자동 채점기의 로그에 있습니다.
next-tests-not-compiled = 각 클래스와 함수의 이름, 매개변수, 반환 타입, 접근 범위를 문제 설명과 비교해 보세요.
next-unit-test = 아래에 있는 실패한 테스트의 메시지를 읽고, 그 테스트를 직접 실행해 보세요.
doubt-prompt = 출력의 일부가 입력을 요청하는 문구라면 정답이지만, 채점기가 이를 판단할 수 없습니다.
doubt-waits-for-more = 프로그램이 정답을 낼 수 있지만, 입력이 끝난 뒤에도 계속 읽으려 하여 실패합니다.
doubt-encoding = 출력이 ASCII가 아닌 글자에서 다르고, 파일의 인코딩({ $name })은 추측한 것입니다. --encoding NAME을 붙여 다시 채점하면 확정됩니다.
doubt-utf8 = 출력에서 다른 글자는 CP949 같은 인코딩으로 저장한 것을 UTF-8로 읽은 것일 수 있습니다. --encoding NAME을 붙여 다시 채점하면 확정됩니다.
encoding-stated = { $name } 인코딩으로 읽음: { $files }
encoding-guessed = { $name } 인코딩으로 읽음: { $files }. 인코딩이 다르다면 --encoding NAME을 붙이세요
cache-unusable = { $folder }의 캐시를 쓸 수 없어({ $cause }) 아무것도 보관하지 않습니다. GRADE_CACHE_DIR을 쓸 수 있고 여유가 있는 폴더로 지정하세요
cache-cleared = 캐시를 비웠습니다
choose-from = 다음 중에서 고르세요: { $names }
choose-a-port = --port로 다른 포트를 고르고, 확장 프로그램의 사용자 지정 포트에도 추가하세요
free-space = 디스크 공간을 확보하세요
free-space-or-move = 디스크 공간을 확보하거나 TMPDIR을 지정하세요
on-test = 테스트 { $name }에서: { $cause }
left-in-argument = { $call } 호출 뒤 `{ $name }`의 값은 { $got }이지만, 정답은 { $expected }입니다
call-returned = { $number }번째 호출 { $call }의 반환값은 { $got }이지만, 정답은 { $expected }입니다
test-has-other-answer = { $path }에 같은 입력이 다른 정답과 함께 이미 있습니다
edit-the-answer = 그 정답이 틀렸다면 { $path }에서 고치세요
test-does-not-fit = 테스트가 `{ $name }`에 맞지 않아 추가하지 않았습니다: { $cause }
write-json = 입력은 인자들을 담은 JSON 목록 하나로, 정답은 JSON으로 쓰세요
write-json-like = 입력은 인자들을 담은 JSON 목록 하나로(예: { $input }), 정답은 JSON으로(예: { $answer }) 쓰세요

## Why a program cannot be built

build-compiler-ended = 컴파일러가 { $ending }.
build-which-binary = 어느 실행 파일을 실행할지 알 수 없습니다. Cargo.toml에 `default-run`을 지정하세요.
build-no-main-class = `public static void main(String[] args)` 메서드가 있는 클래스가 없습니다.
build-two-main-classes = { $one }, { $other } 클래스에 모두 main 메서드가 있습니다. 실행할 클래스의 이름을 `Main`으로 바꾸세요.
build-which-start = 어느 파일에서 프로그램이 시작하는지 알 수 없습니다: { $names }. 그 파일의 이름을 `main`으로 바꾸세요.
build-make-too-many = 파일을 너무 많이 만듭니다
build-make-target-fails = `make { $target }` 명령으로 프로그램이 빌드되어야 하는데, { $cause }.
build-make-library = 실행할 때는 쓸 수 없는 공유 라이브러리를 만듭니다
build-make-nothing = { $file } 파일로 실행 파일을 만들지 않습니다
build-make-several = 실행 파일을 여러 개 만듭니다
build-no-make = `make`가 설치되어 있지 않습니다
build-with-makefile = { $makefile } 파일로 빌드했을 때:
build-too-large = 컴파일한 프로그램이 너무 큽니다.
build-no-program = 컴파일러가 프로그램을 만들지 않았습니다.
build-needs-make = 프로그램에 Makefile이 있는데, `make`가 설치되어 있지 않습니다
build-wrong-signature = `{ $name }` 함수의 매개변수나 반환형이 문제와 다릅니다.
build-no-function = `{ $name }` 함수가 없습니다.
build-other-functions = `{ $name }` 함수가 최상위에도, `Solution` 클래스에도 없습니다. 있는 함수: { $others }.
build-expected = 필요한 선언: { $head }
build-inexpressible = 이 함수는 이 언어로 작성할 수 없습니다.
build-no-driver = { $language } 언어로는 함수를 채점할 수 없습니다. Python, Java, C, C++, Rust, JavaScript 중 하나로 작성하세요.
build-other-language = 테스트는 { $wanted } 프로그램용인데, 이 프로그램은 { $found }입니다.
build-language-not-allowed = 여기서는 { $language } 언어를 쓸 수 없습니다. 쓸 수 있는 언어: { $allowed }.
build-too-long = 소스가 제한인 { $limit }보다 깁니다.
build-no-makefile = 프로그램을 `make { $target }` 명령으로 빌드해야 하는데, Makefile이 없습니다.
build-does-not-compile = { $name }: 컴파일되지 않습니다:
build-no-class = `{ $name }` 클래스가 없습니다.
build-no-constructor = `{ $name }` 클래스에 문제의 매개변수를 받는 생성자가 없습니다.
build-no-method = `{ $class }` 클래스에 매개변수와 반환형이 문제와 같은 `{ $name }` 메서드가 없습니다.

## What is said of a program as a whole

note-makefile-fails = { $makefile } 빌드가 실패해서, 이 파일 없이 소스를 컴파일했습니다: { $cause }
note-builds-without = 프로그램에 필요 없는 { $files } 파일을 빼야 빌드됩니다
note-tampering = 통과한 테스트가 거짓일 수 있으니 소스를 확인하세요: { $signs }
note-replaced = { $file } 파일은 교사가 준 같은 이름의 파일로 바뀝니다
note-settings-left-out = 테스트에는 교사의 설정만 적용되므로 { $file } 파일은 제외됩니다
note-judged-with = { $path } 파일을 { $files } 파일과 함께 채점합니다
note-stale-executable = { $executable } 실행 파일은 오래되었을 수 있어 { $source } 파일을 채점합니다
note-unused-tests = 이름은 테스트 같지만 쓰이지 않는 파일: { $files }
note-unused-checker = { $file } 파일은 쓰이지 않습니다. problem.toml에 적으세요
note-only-stored-tests = data/에 있는 테스트만 채점합니다: { $cause }

## Which files are the program

flag-file = { $file }: { $fate }
flag-too-large = { $file } 파일은 너무 커서 프로그램의 폴더에 넣지 않았습니다
flag-notebook = { $file } 파일은 읽을 수 있는 Python 노트북이 아닙니다
flag-unknown-language = { $file } 파일은 여기서 실행할 수 없는 언어의 코드일 수 있습니다. 언어는 languages.toml로 추가합니다
flag-reads-as-code = { $file } 파일은 내용이 코드이므로 .{ $extension } 파일로 봅니다
flag-choice-missing = 과제 설정은 { $file } 파일을 지정하는데, 그런 소스는 제출되지 않았습니다
flag-no-problems-name = { $file } 파일은 이름이 어느 문제와도 맞지 않아 채점하지 않았습니다
flag-among-others = { $file } 파일은 여러 문제의 프로그램 사이에 있는데, 이름이 어느 문제와도 맞지 않습니다
flag-clash = { $one }, { $other } 파일이 같은 것을 정의하므로 둘 다 채점하지 않았습니다
flag-left-out-for-clash = { $dropped } 파일은 { $kept } 파일과 같은 것을 정의하므로 제외했습니다
flag-too-many = { $problem } 문제의 프로그램일 수 있는 파일이 { $limit }개를 넘어 채점하지 않았습니다: { $files }
flag-in-place-of = { $others } 파일은 { $problem } 문제에 쓸 수 없는 언어이므로 { $judged } 파일을 채점했습니다
flag-tie = { $files } 중 어느 것이 프로그램인지 알 수 없습니다
flag-has-rivals = { $judged } 파일을 채점했지만, { $others } 파일이 프로그램일 수도 있습니다
flag-not-part = 프로그램에 포함되지 않는 파일: { $files }
flag-open = { $problem } 문제의 점수는 아직 정해지지 않았습니다: { $doubt }
flag-late = 지각 제출: { $time }
flag-unknown-time = 제출 시각을 알 수 없어 감점하지 않았습니다
flag-earns = { $file } { $mark }점
flag-earns-no-mark = { $file } 점수 없음
flag-rivals-open = { $problem } 문제의 프로그램일 수 있는 파일이 여러 개여서 점수를 정하지 않았습니다: { $marks }
flag-rivals-first-counts = { $problem } 문제의 프로그램일 수 있는 파일이 여러 개이며, 첫 번째 파일의 점수를 씁니다: { $marks }

## Why a file cannot be read

unread-large-source = 소스의 크기 제한인 { $limit }를 넘습니다
unread-nested = zip이 { $limit }겹보다 깊게 중첩되어 있습니다
unread-unpacks-large = 압축을 풀면 제한인 { $limit } MB를 넘습니다
unread-deep = 폴더 깊이가 제한인 { $limit }단계를 넘습니다
unread-link = 제출물 밖을 가리키는 링크입니다
unread-not-zip = 손상되었거나 zip 파일이 아닙니다
unread-damaged = 손상되었습니다
unread-many-entries = 항목이 제한인 { $limit }개보다 많습니다
unread-long-name = 그 안의 이름이 제한인 폴더 { $folders }단계 또는 { $bytes }바이트를 넘습니다
unread-password = 암호가 걸려 있습니다
unread-damaged-entry = zip 안에서 손상되었거나, 적힌 크기보다 큽니다

## Why an input is not valid

invalidity-not-text = UTF-8 텍스트가 아닙니다
invalidity-at-line = { $line }번째 줄: { $mistake }
invalidity-expected = 필요한 것: { $wanted }, 실제: { $found }
invalidity-end-of-input = 입력의 끝
invalidity-end-of-line = 줄의 끝
invalidity-rule = `{ $rule }` 조건에 맞지 않습니다
invalidity-rule-with = `{ $rule }` 조건에 맞지 않습니다({ $values })
invalidity-count = 뒤의 내용이 { $count }번 나올 수는 없습니다
invalidity-space-before = `{ $name }` 앞에 불필요한 공백이 있습니다
invalidity-space-in = `{ $name }` 안에 불필요한 공백이 있습니다
invalidity-character = `{ $name }`에 허용되지 않는 문자가 있습니다: { $character }
invalidity-integer = `{ $name }` 자리의 정수
invalidity-decimal = `{ $name }` 자리의 소수점 아래 { $places }자리 이하의 수
invalidity-arguments = 인자들을 담은 JSON 배열 하나가 와야 합니다: [{ $names }]
invalidity-in-argument = `{ $name }`: { $cause }
invalidity-json = JSON이 아닙니다({ $cause }). 문자열은 큰따옴표로, 리스트는 [ ]로, 참과 거짓은 true와 false로 쓰세요
invalidity-64-bits = { $value }: 64비트 정수가 아닙니다
invalidity-type = { $value }: { $kind } 자료형이 아닙니다
invalidity-validator = { $name } 검증기가 거부합니다: { $said }
invalidity-validator-ended = { $name } 검증기가 거부합니다. 검증기가 { $ending }
invalidity-calls = "{ $name }" 이름으로 시작하는 이름 목록과, 각 호출의 인자 목록이 필요합니다
invalidity-method = { $class } 클래스에 `{ $name }` 메서드가 없습니다

## Collections

collection-own-folder = { $name }: 직접 관리하는 폴더이므로 그대로 읽습니다
collection-removed = { $name }: 더는 검색하지 않습니다
collection-empty = { $path }에 아는 형식의 문제가 없습니다
collection-none = 문제 모음이 없습니다. 추가하려면: grade collection add 폴더|GIT-URL
collection-size = 문제 { $count }개
collection-bad-name = 문제 모음의 이름으로 쓸 수 없습니다: `{ $name }`
collection-give-name = --name으로 다른 이름을 지정하세요
collection-not-folder = { $source }: 폴더가 아닙니다
collection-name-source = 문제가 든 폴더나 git 주소를 지정하세요
collection-rename-or-remove = --name으로 다른 이름을 지정하거나 `grade collection remove { $name }` 명령을 실행하세요
collection-exists = `{ $name }` 문제 모음이 이미 있습니다
collection-cannot-clone = { $url } 저장소를 복제할 수 없습니다: { $cause }
collection-check-address = 주소를 확인하거나, 직접 내려받아 그 폴더를 추가하세요
collection-cannot-update = { $name } 문제 모음을 갱신할 수 없습니다: { $cause }
collection-see-status = { $path }에서 `git status`를 확인하세요
collection-none-added = 추가한 문제 모음이 없습니다. { $variable }에 적은 것은 거기서 바꾸세요
collection-unknown = `{ $name }` 문제 모음이 없습니다
collection-copy-unused = 문제 모음에 있는 같은 문제는 쓰지 않습니다: { $cause }
disk-filled = 컴파일하는 동안 디스크가 가득 찼습니다
toolchain-cannot-compile = { $language } 도구가 올바른 프로그램도 컴파일하지 못합니다:
toolchain-cannot-run = { $language } 도구가 올바른 프로그램도 실행하지 못합니다. 프로그램이 { $ending }:
toolchain-check-flags = [build]의 플래그와 라이브러리를 확인하세요. AddressSanitizer는 `sanitize = true` 검사로 쓰세요
toolchain-help = { $fix }. `grade doctor` 명령으로 모든 언어를 점검할 수 있습니다
toolchain-not-on-path = PATH에 `{ $names }` 명령이 없습니다
toolchain-broken = { $path } 명령이 동작하지 않습니다: { $cause }
too-large-source = { $path } 파일이 소스의 크기 제한인 16 MB를 넘습니다
too-large-program = { $path } 파일 때문에 프로그램이 제한인 256 MB 또는 파일 { $files }개를 넘습니다
too-large-file = { $path } 파일이 이런 파일의 크기 제한인 { $limit }를 넘습니다
save-the-program = 프로그램을 파일로 저장하세요
leave-out-data = 데이터와 빌드 결과물을 빼세요
leave-out-samples = --samples를 빼세요
download-again = 다시 내려받거나, 직접 압축을 풀고 그 폴더를 지정하세요
could-mean = { $typed }에 해당하는 것이 여러 개입니다: { $names }
several-problems = { $path } 폴더에는 문제가 하나가 아니라 여러 개 있습니다
give-in-full = 그중 하나의 이름을 전부 적으세요
read-failed-test = 프로그램을 채점하고, 실패한 테스트의 메시지를 읽으세요
answer-without-input = { $path } 파일은 입력이 없는 정답입니다
list-left-out = { $name } 문제는 제외했습니다: { $cause }
list-nothing = 이름이나 제목에 그 단어가 든 문제가 없습니다.
list-more = { $count }개가 더 있습니다. 단어를 더 넣어 보세요
list-also-searches = `grade list 단어` 명령은 { $names }에서도 찾습니다
list-problem = 문제
list-kind = 종류
list-tests = 테스트
list-limits = 제한
list-title = 제목
list-inferred-time = 시간은 추정
list-test-count = 테스트 { $count }개
request-refused = 요청을 거부했습니다: { $cause }
trying-languages = 언어를 하나씩 확인하는 중
list-aliases = 별칭: { $names }
list-no-reference = 정답 코드 없음
list-no-checker = 채점기 없음
list-not-judged = 채점할 수 없음
list-samples-only = 예제로만 채점

## How to install a language. `languages.toml` names these.

install-rust = rustup으로 Rust를 설치하고, 링커로 쓸 C 컴파일러도 설치하세요
install-c = gcc 설치가 필요합니다. 예: `sudo apt install build-essential`
install-cpp = g++ 설치가 필요합니다. 예: `sudo apt install build-essential`
install-python3 = Python 3 설치가 필요합니다. 예: `sudo apt install python3`
install-pypy3 = PyPy 설치가 필요합니다. 예: `sudo apt install pypy3`
install-python2 = Python 2.7을 설치하세요. 예: conda-forge의 `python=2.7`
install-java = JDK 설치가 필요합니다. 예: `sudo apt install default-jdk-headless`
install-kotlin = JDK와 Kotlin을 설치하세요. 예: conda-forge의 `kotlin`
install-go = Go 설치가 필요합니다. 예: `sudo apt install golang-go`
install-javascript = Node.js 설치가 필요합니다. 예: `sudo apt install nodejs`
install-csharp = Mono 설치가 필요합니다. 예: `sudo apt install mono-mcs`
install-ruby = Ruby 설치가 필요합니다. 예: `sudo apt install ruby`
install-haskell = GHC 설치가 필요합니다. 예: `sudo apt install ghc`
install-pascal = Free Pascal 설치가 필요합니다. 예: `sudo apt install fp-compiler`
install-checktestdata = checktestdata를 설치하거나, `pip install checktestdata`로 `pyctd`를 설치하세요
install-viva = viva.jar를 실행하는 `viva` 명령을 PATH에 두세요
install-pytest = pytest 설치가 필요합니다. 예: `sudo apt install python3-pytest`
install-junit4 = JUnit 4 설치가 필요합니다. 예: `sudo apt install junit4`. [build.java]에 jar 파일을 적어도 됩니다
install-junit5 = JUnit 5 설치가 필요합니다. 예: `sudo apt install junit5`. [build.java]에 jar 파일을 적어도 됩니다
install-boost = Debian이나 Ubuntu에서는 `apt install libboost-dev` 명령으로 설치하세요
install-gtest = GoogleTest 설치가 필요합니다. 예: `sudo apt install libgtest-dev libgmock-dev`
install-catch2 = 테스트가 포함하는 버전의 Catch2 설치가 필요합니다. 예: `sudo apt install catch2`. 또는 catch.hpp를 테스트 폴더에 넣으세요
install-jest = jest 설치가 필요합니다. 예: `sudo apt install jest` 또는 `npm install --global jest`

## The doctor and the cache

doctor-sandbox = 샌드박스
doctor-cache = 캐시
doctor-jobs = 동시 실행
doctor-build = 빌드
doctor-no-tier = `{ $tier }` 샌드박스를 쓸 수 없습니다: { $cause }
doctor-get-tier = 해결 방법: { $fix }
doctor-no-cgroup = 없음. 메모리는 주기적으로 잽니다
doctor-get-cgroup = 없음. 메모리는 주기적으로 잽니다. cgroup을 쓰려면 `systemd-run --user --scope -p Delegate=yes`로 grade를 실행하세요
doctor-untried = { $version } (`hello` 프로그램이 없어 실행해 보지 않음)
doctor-missing = 설치되어 있지 않음
doctor-broken = 동작하지 않음. 아래를 보세요
cache-size = { $limit } 중 { $size } MB 사용

## What the system says of a file

system-not-found = 그런 파일이나 폴더가 없습니다
system-denied = 권한이 없습니다
system-is-folder = 파일이 아니라 폴더입니다
system-not-folder = 폴더가 아닙니다

## Mistakes on the command line. English users read those of clap, which say more.

usage-unknown = 알 수 없는 옵션이나 인자입니다: `{ $flag }`
usage-missing = `{ $flag }` 값이 필요합니다
usage-bad-value = `{ $flag }`에 쓸 수 없는 값입니다: `{ $value }`
usage-see-help = --help를 붙이면 옵션과 예시가 영어로 나옵니다

## Solutions and their sites

site-baekjoon = 백준
site-programmers = 프로그래머스
linked-no-collection = { $problem } 문제는 추가된 문제 모음도, 풀이 옆의 예제도 없어 채점할 수 없습니다
linked-not-in-collections = { $problem } 문제는 문제 모음에 없고 풀이 옆에 예제도 없어 채점할 수 없습니다
linked-no-examples = { $problem } 문제는 풀이 옆에서 예제를 찾지 못해 채점할 수 없습니다
paste-a-sample = 이 문제의 풀이만 있는 폴더에서 `grade add-test` 명령으로 예제를 붙여 넣으세요
examples-unreadable = { $problem } 문제는 예제가 단순한 값이 아니어서 채점할 수 없습니다
examples-unusable = { $problem } 문제는 채점할 수 없습니다. { $cause }
examples-unlike = 예제들이 한 함수의 호출이 아닙니다
examples-no-function = 예제가 주는 값({ $names })을 그대로 받는 함수가 풀이에 없습니다
examples-unknown-type = `{ $name }`의 자료형 `{ $class }`은 그 사이트에서만 제공됩니다
examples-other-type = 예제에서 `{ $name }`의 값은 { $value }인데, 풀이에서는 자료형이 다릅니다
examples-left-out = 예제 { $total }개 중 { $count }개는 값으로 읽을 수 없어 제외합니다
examples-partial = 반환값만 확인하고, 함수가 인자에 남긴 값은 확인하지 않습니다
answer-of-one = 기대한 출력은 기여자가 올린 { $name } 프로그램의 답이며, 이를 확인해 줄 다른 정답 코드는 없습니다
answer-of-several = 기대한 출력은 기여자가 올린 { $name } 프로그램의 답이며, 다음 정답 코드도 같은 답을 냅니다: { $others }
references-disagree = 정답 코드 { $first }, { $other }의 답이 서로 달라 다음 입력은 제외합니다: { $inputs }
other-site = { $path } 파일은 { $site } 문제의 풀이인데, 채점하는 문제는 { $problem }입니다. --problem 옵션을 빼면 원래 문제로 채점합니다
needs-site-library = 프로그램이 쓰는 `{ $name }` 이름은 LeetCode가 제공하는 라이브러리에 있습니다. 그 라이브러리를 설치하고 파일에서 불러오세요
needs-python-2 = LeetCode의 Python 2용으로 보이는 파일이며 Python 3에서는 통과하지 못합니다. 함수는 Python 3로만 채점하니 Python3 템플릿으로 작성하세요
no-link = 어느 문제의 풀이인지 알 수 없습니다. 옆의 README나 파일의 첫 주석에 문제 링크를 적으세요
too-many-files = { $path } 폴더의 파일이 { $limit }개를 넘습니다
name-a-smaller-folder = 풀이가 있는 폴더를 지정하세요
totals = 풀이 { $count }개:
totals-unjudged = { $count } 채점 못 함
totals-slow = 시간 초과가 예상되는 풀이: { $count }개
totals-hunted = 반례를 찾아본 풀이 { $count }개: 반례 { $sure }개, 반례 후보 { $possible }개
totals-unchanged = 바뀌지 않아 다시 실행하지 않은 풀이: { $count }개
see-details = 자세히 보려면: { $command }
no-solution-here = 파일을 지정하지 않았고, 이 폴더에는 문제를 알 수 있는 풀이가 없습니다
name-a-solution = 풀이 파일을 지정하세요. `grade .` 명령은 이 폴더 아래의 모든 풀이를 채점합니다
stdin-for-one = --stdin은 한 문제의 입력인데, 풀이가 여러 문제에 걸쳐 있습니다
caveat-examples-and-own = 예제와 직접 추가한 테스트만 채점, 속도는 확인하지 않음
scratch-files-left-out = 풀이 옆에 한 쌍뿐인 입력·출력 파일은 프로그램이 쓴 출력일 수 있어 사용하지 않습니다. 테스트로 쓰려면 이름을 1.in과 1.out으로 바꾸세요
references-leave-no-test = 채점할 테스트가 남지 않았습니다: { $cause }
caveat-not-hunted = 정답 코드가 없어 반례는 찾지 않음

## Speed, where no test is large

caveat-speed = 테스트가 모두 작아 테스트로는 속도를 확인하지 않음
label-speed = 속도:
timing = 큰 입력으로 시간 재는 중
speed-no-input = 시간을 재 볼 만한 크고 올바른 입력을 만들지 못했습니다
speed-fine = 테스트와 별도로 { $name } = { $size }인 무작위 입력에서 { $time } 걸렸습니다. 출력은 확인하지 않았습니다
speed-failed = { $name } = { $size }인 무작위 입력에서 정상 종료하지 않았지만, 문제가 허용하지 않는 입력일 수 있습니다. `grade hunt`로 살펴보세요
speed-unclear = { $name } = { $size }인 무작위 입력은 끝나기 전에 멈췄지만, 시간이 정답 코드보다 뚜렷이 가파르게 늘지는 않습니다
speed-estimate = 증가 추세로 보면 { $name } = { $size }에서 { $time } 걸립니다. 제한은 { $limit }입니다
speed-too-slow = 시간 초과가 예상됩니다. 시간이 정답 코드보다 가파르게 { $growth }에 비례해 늘어, 검증기가 허용하는 { $name } = { $size }에서 { $time } 걸립니다. 제한은 { $limit }입니다
speed-check-failed = 속도를 확인하지 못했습니다: { $cause }

## Graders

grader-crashed = 채점기가 { $ending }. 그래서 인정할 수 있는 결과가 없습니다
grader-no-result = 채점기가 results.json을 쓰지 않고 { $ending }
grader-bad-result = 채점기의 results.json을 읽을 수 없습니다: { $cause }
grader-says = 채점기의 설명
setup-ended = 테스트의 준비 명령이 { $ending }.
step-failed-before = "{ $name }" 단계가 실패하여 이 테스트를 실행하지 않았습니다.
output-differs = 출력이 예상 출력과 정확히 같아야 합니다.
doubt-no-full-mark = 채점기가 만점을 알려 주지 않습니다. assignment.toml의 [[problems]]에 `out_of = N`을 적으면 확정됩니다.
doubt-full-marks-differ = 채점기의 만점이 대부분의 제출물에서는 { $usual }점이고 하나에서는 { $largest }점입니다. assignment.toml의 [[problems]]에 `out_of = N`을 적으면 확정됩니다.
doubt-forging = { $file } 파일이 채점기의 결과에 접근하므로, 교사가 확인해야 점수가 인정됩니다.
doubt-unusual-result = 결과가 채점기의 다른 결과와 다른 방식으로 작성되어, 교사가 제출물을 확인해야 점수가 인정됩니다.
doubt-grader-failed = 결과에는 실패한 테스트가 없는데 채점기가 { $ending }.
doubt-network = 샌드박스가 허용하지 않는 네트워크나 시스템 호출이 필요한 테스트가 실패했습니다.
doubt-check-crashed = `{ $name }` 검사가 { $cause } 오류로 중단되어 통과 여부를 알 수 없습니다.
doubt-module = 프로그램이 이 컴퓨터에 없는 `{ $name }` 모듈을 가져옵니다. 수업에서 허용하는 모듈이라면 설치한 뒤 확정됩니다.
doubt-only-tests-changed = 제출물에서 바뀐 파일은 { $files }뿐인데, 교사의 파일로 대체되었습니다. 학생이 작성하는 파일이라면 교사의 폴더에서 빼세요.
doubt-replaced-work = 교사의 파일을 고친 학생이 많고, 이 제출물은 자신의 { $files } 파일을 쓰면 점수가 더 높습니다. 학생이 작성하는 파일이라면 교사의 폴더에서 빼세요.
note-own-tests-earn = 제출물의 { $files } 파일을 그대로 쓰면 { $score }점입니다. 교사의 파일이 기준이므로, 학생이 고쳐야 하는 파일은 교사의 폴더에서 빼세요
doubt-cut-short = 채점기가 도중에 멈췄을 수 있어서 { $largest }점이 만점인지 알 수 없습니다. assignment.toml의 [[problems]] 아래에 `out_of = N`을 적으면 확정됩니다.
doubt-grader-not-ready = 강의의 채점기가 다시 준비될 때까지 점수를 확정하지 않습니다.
doubt-own-files = 다른 제출물에는 드문 { $files } 파일을 직접 바꾸거나 추가했고, 그것 없이는 { $score }점입니다. 학생이 작성할 파일이라면 교사 폴더에서 빼거나 점수를 직접 입력하세요.
note-own-files = 직접 작성한 { $files } 대신 교사의 것을 쓰면 { $score }점입니다
doubt-teachers-file = 교사의 { $file }만으로 통과하는 테스트가 있는데, 이 제출물에는 그 파일이 없거나 내용이 다릅니다. 학생이 작성할 파일이라면 교사 폴더에서 빼세요.
doubt-graders-module = 채점기가 불러오는 `{ $name }` 모듈이 이 컴퓨터에도, 어느 제출물에도 없습니다. 라이브러리라면 설치하면 점수가 확정됩니다.

## A term

term-not-graded = 아직 채점하지 않았습니다
term-absent = 제출물이 없습니다
term-open = 점수가 아직 확정되지 않았습니다
term-open-so-far = 점수가 아직 확정되지 않았으며, 현재 { $mark }점입니다
term-open-with-slip-days = { $open }. 이 과제에 잡아 둔 지각 허용일: { $days }일
term-slip-days = 채점 점수 { $mark }점. 지각 허용일 { $days }일을 사용하여 지각 감점 중 { $points }점을 돌려받습니다
term-grace = 채점 점수 { $mark }점. 유예 시간으로 지각 감점 중 { $points }점을 돌려받습니다
term-excused = { $name }: 면제되어 반영하지 않습니다
term-dropped = { $name }: { $mark }점은 최저 점수로 제외됩니다
term-so-far = 지금까지 확정된 점수의 평균
term-total = 학기 점수
term-days-left = 남은 지각 허용일: { $days }일
