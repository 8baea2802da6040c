PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    -- An argon2 hash, or NULL until the person has chosen a password.
    password TEXT
) STRICT;
INSERT INTO "accounts" VALUES('kim','$argon2id$v=19$m=19456,t=2,p=1$0DXEssvVfRIJzpNtP8Uq6A$TkFlqLMqwA9mayt5uo0A+Ofb5bQbZHAVEDSk8R4Fc94');
INSERT INTO "accounts" VALUES('lee','$argon2id$v=19$m=19456,t=2,p=1$XP1gYTjANulaALYXEL6p+A$d8SdpF4r4GRTIC69E+ITnnIbaaJTvoclMOnl6g7J4DE');
INSERT INTO "accounts" VALUES('prof','$argon2id$v=19$m=19456,t=2,p=1$qLWIRHtmCBocyidw/RravA$JfbXx6hmpHzmpi6RFHa4bolwBuK6NoM9pGkEcVkdW7A');
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    author TEXT NOT NULL,
    assignment TEXT,
    -- JSON: a message of the catalogue.
    what TEXT NOT NULL
) STRICT;
INSERT INTO "changes" VALUES(1,1798795697,'prof','hw1','{"id":"joined","values":{"first":{"id":"web-change-marked","values":{"check":"style","person":"kim","points":"7 / 10","problem":"sum"}},"second":{"id":"verbatim","values":{"text":"Tidy"}},"separator":": "}}');
INSERT INTO "changes" VALUES(2,1798795697,'prof','hw1','{"id":"web-change-comment","values":{"person":"kim","text":"Well done"}}');
INSERT INTO "changes" VALUES(3,1798795697,'prof','hw1','{"id":"web-change-line","values":{"place":"#2 a.py:1","text":"On this line"}}');
INSERT INTO "changes" VALUES(4,1798795697,'prof','hw1','{"id":"web-change-extension","values":{"person":"kim","time":"2999-01-01 23:59"}}');
INSERT INTO "changes" VALUES(5,1798795697,'prof','hw1','{"id":"web-change-override","values":{"person":"lee","score":"+5","subject":"sum"}}');
CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    submission INTEGER NOT NULL REFERENCES submissions,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;
INSERT INTO "comments" VALUES(1,2,'a.py',1,'prof','On this line');
CREATE TABLE credentials (
    hash BLOB PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts,
    kind TEXT NOT NULL,
    expires INTEGER NOT NULL
) STRICT;
CREATE TABLE decisions (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    decision TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
) STRICT;
INSERT INTO "decisions" VALUES('hw1','kim','{"deadline":"2999-01-01T23:59:59","score":null,"scores":{},"comment":"Well done"}');
INSERT INTO "decisions" VALUES('hw1','lee','{"deadline":null,"score":null,"scores":{"sum":"+5"},"comment":null}');
CREATE TABLE drafts (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    outcome TEXT,
    program TEXT
) STRICT;
CREATE TABLE files (
    submission INTEGER NOT NULL REFERENCES submissions,
    name TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (submission, name)
) STRICT;
INSERT INTO "files" VALUES(1,'a.py',X'612C2062203D206D617028696E742C20696E70757428292E73706C69742829290A7072696E742861202B2062202A2062202F2F2062290A');
INSERT INTO "files" VALUES(2,'a.py',X'7072696E742873756D286D617028696E742C20696E70757428292E73706C697428292929290A');
INSERT INTO "files" VALUES(3,'notes.txt',X'536F727279');
CREATE TABLE hand_marks (
    assignment TEXT NOT NULL,
    hand_in TEXT NOT NULL,
    problem TEXT NOT NULL,
    check_name TEXT NOT NULL,
    mark TEXT NOT NULL,
    PRIMARY KEY (assignment, hand_in, problem, check_name)
) STRICT;
INSERT INTO "hand_marks" VALUES('hw1','kim','sum','style','{"hand_in":"kim","problem":"sum","check":"style","points":7,"out_of":10,"comment":"Tidy","program":"e39919fb5a2d6fef"}');
CREATE TABLE outcomes (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    outcome TEXT NOT NULL,
    program TEXT NOT NULL,
    hunt TEXT
) STRICT;
INSERT INTO "outcomes" VALUES(1,'{"contents":{"shortlists":{"sum":{"programs":[{"title":"a.py","files":["a.py"],"language":"python3","fingerprint":"97992dcf71838e08"}],"is_tie":false}},"files":[{"path":"a.py","fate":"is judged for sum","fate_code":{"id":"file-judged","values":{"problem":"sum"}},"is_judged":true,"is_unused":false}],"clutter":0,"flags":[],"is_unclear":false},"judgements":[{"schema":1,"problem":"sum","submission":"a.py","language":"python3","sandbox":"full","verdict":"RE","reason":"ZeroDivisionError","message":null,"hint":null,"percent":50,"score":0,"max_score":90,"scored":true,"passed":1,"total":2,"time_ms":85,"memory_kb":13444,"time_limit_ms":5000,"memory_limit_kb":1081344,"groups":[],"checks":[{"name":"style","score":null,"max_score":10,"manual":true,"message":null}],"tests_score":0,"tests":[{"name":"sample/1","verdict":"AC","time_ms":85,"memory_kb":13400,"sample":true},{"name":"secret/1","verdict":"RE","time_ms":82,"memory_kb":13444,"reason":"ZeroDivisionError","message":"The program exited with status 1.","message_code":{"id":"program-ended","values":{"ending":{"id":"ending-status","values":{"status":"1"}}}},"evidence":{"input":{"first_line":1,"lines":["7 0"],"mark":null,"continues":false},"expected":{"first_line":1,"lines":["7"],"mark":null,"continues":false},"got":{"first_line":1,"lines":[],"mark":null,"continues":false},"read_input":true,"stderr":"Traceback (most recent call last):\n  File \"a.py\", line 2, in <module>\n    print(a + b * b // b)\n              ~~~~~~^^~~\nZeroDivisionError: integer division or modulo by zero","transcript":null}}]}],"crash":{"test":"secret/1","file":"a.py","line":2,"code":"print(a + b * b // b)","cause":"a division by zero","cause_code":{"id":"why-division"},"cause_for_secret_test":{"id":"why-division"}},"problem":"f2ad928c08b42bff269e89213598f389a5fc6d114617ae6dec668dab027e6db2","fault":null}','[{"name":"a.py","text":"a, b = map(int, input().split())\nprint(a + b * b // b)\n","is_cut":false}]','{"counterexample":{"input":"0 0\n","expected":"0\n","got":"","verdict":"RE","test":{"name":"counterexample","verdict":"RE","time_ms":96,"memory_kb":13408,"reason":"ZeroDivisionError","message":"The program exited with status 1.","message_code":{"id":"program-ended","values":{"ending":{"id":"ending-status","values":{"status":"1"}}}},"evidence":{"input":{"first_line":1,"lines":["0 0"],"mark":null,"continues":false},"expected":{"first_line":1,"lines":["0"],"mark":null,"continues":false},"got":{"first_line":1,"lines":[],"mark":null,"continues":false},"read_input":true,"stderr":"Traceback (most recent call last):\n  File \"a.py\", line 2, in <module>\n    print(a + b * b // b)\n              ~~~~~~^^~~\nZeroDivisionError: integer division or modulo by zero","transcript":null}}},"found_nothing":false}');
INSERT INTO "outcomes" VALUES(2,'{"contents":{"shortlists":{"sum":{"programs":[{"title":"a.py","files":["a.py"],"language":"python3","fingerprint":"e39919fb5a2d6fef"}],"is_tie":false}},"files":[{"path":"a.py","fate":"is judged for sum","fate_code":{"id":"file-judged","values":{"problem":"sum"}},"is_judged":true,"is_unused":false}],"clutter":0,"flags":[],"is_unclear":false},"judgements":[{"schema":1,"problem":"sum","submission":"a.py","language":"python3","sandbox":"full","verdict":"AC","reason":null,"message":null,"hint":null,"percent":100,"score":90,"max_score":90,"scored":true,"passed":2,"total":2,"time_ms":88,"memory_kb":13420,"time_limit_ms":5000,"memory_limit_kb":1081344,"groups":[],"checks":[{"name":"style","score":null,"max_score":10,"manual":true,"message":null}],"tests_score":100,"tests":[{"name":"sample/1","verdict":"AC","time_ms":88,"memory_kb":13380,"sample":true},{"name":"secret/1","verdict":"AC","time_ms":86,"memory_kb":13420}]}],"crash":null,"problem":"f2ad928c08b42bff269e89213598f389a5fc6d114617ae6dec668dab027e6db2","fault":null}','[{"name":"a.py","text":"print(sum(map(int, input().split())))\n","is_cut":false}]',NULL);
INSERT INTO "outcomes" VALUES(3,'{"contents":{"shortlists":{},"files":[{"path":"notes.txt","fate":"is not a program","fate_code":{"id":"file-not-program"},"is_judged":false,"is_unused":false}],"clutter":0,"flags":[],"is_unclear":false},"judgements":[],"crash":null,"problem":"f2ad928c08b42bff269e89213598f389a5fc6d114617ae6dec668dab027e6db2","fault":null}','[]',NULL);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL,
    problem TEXT NOT NULL,
    author TEXT NOT NULL,
    received INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'judged', 'no-program', 'judge-error')),
    -- The digest of the problem as it was judged.
    judged_on TEXT
) STRICT;
INSERT INTO "submissions" VALUES(1,'hw1','sum','kim',1798795694,55,'judged','f2ad928c08b42bff269e89213598f389a5fc6d114617ae6dec668dab027e6db2');
INSERT INTO "submissions" VALUES(2,'hw1','sum','kim',1798795695,38,'judged','f2ad928c08b42bff269e89213598f389a5fc6d114617ae6dec668dab027e6db2');
INSERT INTO "submissions" VALUES(3,'hw1','sum','lee',1798795696,5,'no-program','f2ad928c08b42bff269e89213598f389a5fc6d114617ae6dec668dab027e6db2');
CREATE INDEX credentials_by_account ON credentials (account, kind);
CREATE INDEX submissions_by_author ON submissions (author, assignment, problem, state);
CREATE INDEX submissions_by_assignment ON submissions (assignment, problem, state);
CREATE INDEX comments_by_submission ON comments (submission);
CREATE TABLE teams (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    team TEXT,
    PRIMARY KEY (assignment, student)
) STRICT;
INSERT INTO "teams" VALUES('hw1','kim',NULL);
INSERT INTO "teams" VALUES('hw1','lee',NULL);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('submissions',3);
INSERT INTO "sqlite_sequence" VALUES('changes',5);
INSERT INTO "sqlite_sequence" VALUES('comments',1);
COMMIT;
PRAGMA user_version = 1;
