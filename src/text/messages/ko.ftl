# What a learner reads, in Korean. Each message has the id and the variables of its English one.

verbatim = { $text }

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

## How a run ended

program-ended = 프로그램이 { $ending }.
ending-status = 종료 코드 { $status }(으)로 끝났습니다
ending-signal = { $signal } 시그널로 종료되었습니다
ending-cancelled = 취소되었습니다
ending-cpu = CPU 시간을 다 썼습니다
ending-wall = 제한 시간이 끝날 때까지 기다리기만 했습니다
ending-memory = 메모리를 다 썼습니다
ending-output = 출력 제한보다 많이 출력했습니다
ending-scratch = 파일에 너무 많이 썼습니다
ending-tasks = 프로세스나 스레드를 너무 많이 만들었습니다
ending-allocation = 제한보다 많은 메모리를 요청했습니다
ending-no-file = { $file } 파일을 만들지 않았습니다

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
hint-windows-header = { $header } 헤더는 Windows에만 있습니다. 이 헤더와 getch(), Sleep(), system("pause") 같은 호출을 지우세요
hint-visual-studio = { $function }_s 함수는 Visual Studio에만 있습니다. { $function } 함수를 쓰고, 문자열 뒤의 크기 인자는 지우세요
hint-final-input = 답을 출력한 뒤 input("Press Enter")처럼 한 줄을 더 기다립니다. 채점할 때는 아무도 입력하지 않으니 그 줄을 지우세요
hint-local-file = 프로그램이 { $file } 파일만 열고 표준 입력은 읽지 않습니다. 테스트는 표준 입력으로 주어집니다
hint-case = 대소문자만 다릅니다
hint-precision = 수의 정밀도나 표기 방식만 다릅니다
hint-prompts = 답은 맞지만 안내 문구나 디버그 출력이 섞여 있습니다. 답만 출력하고, 나머지는 표준 오류로 보내세요
hint-overflow = { $expected } 대신 나온 { $got } 값은 정수 오버플로로 보입니다. 중간 계산까지 long long처럼 더 큰 자료형을 쓰세요

## Hunting

hunt-effort = 입력 { $count }개, { $seconds }초, 시드 { $seed }
hunt-nothing = 반례를 찾지 못했습니다({ $effort }).
hunt-no-proof = 맞는 풀이라는 증명은 아닙니다. --budget을 늘리면 더 많이 시도합니다.
hunt-found = 반례 발견: { $effort }
hunt-from-test = 테스트 { $test }에서 시작({ $before }바이트에서 { $after }바이트로)
hunt-unshrunk = 올바른 입력인지 확인할 수 없어 줄이지 않았습니다
hunt-cut-short = --budget을 늘리면 더 작은 반례가 나올 수 있습니다
hunt-saved = { $file } 파일로 저장했습니다. 다시 실행하려면:
hunt-again = 다시 실행하려면:
hunt-keep = 같은 반례를 다시 찾아 파일로 저장하려면 다음을 붙이세요: { $flags }
why-nothing = 모든 검사를 켜고 실행했지만, 이 입력에서는 범위 초과, 오버플로, 0으로 나누기가 없습니다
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
why-exponential = { $name }이(가) 1 커질 때마다 시간이 { $factor }배가 됩니다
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
inferred = 입력 { $count }개에서 추측했습니다. 범위는 입력에 나온 값이므로 문제의 조건에 맞게 넓히세요.
inferred-and-corrected = 입력 { $count }개에서 추측하고, 검증기가 허용하는 만큼 넓혔습니다.

## Errors

cannot-read = { $path } 파일을 읽을 수 없습니다: { $cause }
check-permissions = 경로와 권한을 확인하세요
no-such-file = { $path } 파일이 없습니다
no-source-there = 소스 파일, 폴더 또는 실행 파일을 지정하세요. 그 폴더에는 소스 파일이 없습니다
sources-there = 그 폴더의 소스 파일: { $names }
likely-source = 혹시 { $name } 아닌가요? 그 폴더의 소스 파일: { $names }
did-you-mean = 혹시 `{ $name }` 아닌가요?
no-such-command = 그런 명령은 없습니다
no-problem-here = 문제를 지정하지 않았고, 이 폴더도 문제 폴더가 아닙니다
name-a-problem = --problem 이름 또는 --problem 폴더를 붙이세요(`grade list` 참고). 실행만 하려면 `grade run { $path }` 명령을 쓰세요
import-cph = cph에 저장된 테스트가 있습니다. `grade import { $file } --out .` 명령을 실행하고, 만들어진 폴더를 --problem으로 지정하세요
not-installed = { $language } 언어가 설치되어 있지 않습니다: { $cause }
how-to-install = 설치 방법: { $command }
unknown-language = { $path }: 어떤 언어인지 알 수 없고, 이 컴퓨터의 실행 파일도 아닙니다
name-the-language = --language로 언어를 지정하세요. 목록은 `grade doctor`에 나옵니다
invalid-input = { $name }: { $problem } 문제의 올바른 입력이 아닙니다: { $cause }
need-not-handle = 이런 입력은 처리하지 않아도 됩니다
unknown-problem = `{ $name }` 문제가 없습니다
not-in-collections = `{ $name }` 문제가 여기에도, 추가한 문제 모음에도 없습니다
add-a-collection = `grade collection add 폴더` 또는 git 주소로 문제 모음을 추가하세요. 백준 문제 번호를 쓰려면: grade collection add { $url }
search-or-import = 문제 모음 추가는 `grade collection add`, 제목 검색은 `grade list 단어`, 새 문제 받기는 `grade collection update`, 브라우저에서 가져오기는 `grade import --listen --out .` 명령을 쓰세요
see-list = 문제 목록은 `grade list`에 나옵니다
no-tests = { $path }에 테스트가 없습니다
what-a-problem-is = 문제는 1.in, 1.out 같은 파일이 든 폴더나 zip, 또는 ICPC, Polygon 패키지입니다. `grade add-test`로 테스트를 만들 수 있습니다
no-reference = { $problem } 문제는 정답 코드가 없어 채점할 수 없습니다
add-a-reference = 맞는 풀이를 { $folder } 폴더에 correct.cpp로 넣으세요
use-samples = --samples를 붙이면 예제로만 채점합니다
no-checker = { $problem } 문제는 정답이 여러 개인데 채점기(스페셜 저지)가 없어 채점할 수 없습니다
no-interactor = { $problem } 문제는 인터랙티브 문제인데 인터랙터가 없어 채점할 수 없습니다
only-run = `grade run 파일` 명령으로 직접 입력을 넣어 실행해 볼 수 있습니다
tests-left-out = 테스트 { $count }개를 제외했습니다. 예: { $example }

## Running, importing and adding tests

type-the-input = 입력을 넣고 Ctrl-D로 끝내세요.
paste-the-input = 입력을 붙여 넣고 Ctrl-D로 끝내세요.
paste-the-answer = 정답을 붙여 넣고 Ctrl-D로 끝내세요. 모르면 비워 두세요.
test-added = { $file } 파일을 추가했습니다.
listening = { $port }번 포트에서 기다립니다. 문제나 대회 페이지에서 Competitive Companion 버튼을 누르세요. 끝내려면 Ctrl-C를 누르세요.
imported = { $folder } 폴더를 만들었습니다(예제 { $count }개). 그 폴더에서 실행하세요: { $command }
imported-before = { $folder } 폴더가 이미 있어, 없는 파일만 추가했습니다.
other-languages = --locale에 쓸 수 있는 다른 언어: { $codes }
returned = { $call }의 반환값은 { $got }이지만, 정답은 { $expected }입니다
ending-no-return = 함수가 반환하기 전에 끝났습니다
ending-early = 테스트가 끝나기 전에 끝났습니다
test-file-not-compiled = 이 프로그램과 함께 { $file }을(를) 컴파일할 수 없습니다: { $said }
hint-return = 함수가 결과를 출력합니다. 출력하지 말고 반환하세요
hint-no-return = 이 입력에서 함수가 `return` 없이 끝납니다
why-leak = 할당한 메모리를 해제하지 않습니다
why-undefined = 정의되지 않은 동작을 합니다
printed = 출력한 내용 (채점하지 않음)
call = 호출
check-by-teacher = 교사가 채점
starter-code = 시작 코드
label-tests = 테스트
