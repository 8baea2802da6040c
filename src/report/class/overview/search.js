// Whether a student matches what is typed in the search box.
const UNACCENTED = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae" };
const folded = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/[øłđıßæ]/g, (letter) => UNACCENTED[letter]);
const wordsOf = (text) => folded(text).split(/[^\p{L}\p{N}+#]+/u).filter(Boolean);

// What teachers type for a verdict, beside its own names.
const OTHER_NAMES = { CE: "compile error, compiler, does not compile", TLE: "timeout, timed out, too slow", RE: "crash, crashed" };

const hasPlainC = data.students.some((student) => student.work.some((work) => work?.language === "c"));
const remarksOn = data.students.map(() => []);
data.remarks.forEach((remark) => remark.students.forEach((at) => remarksOn[at].push(remark.text)));

// The program's verdict, and then each other verdict that one of its tests has.
function verdictsOf(work) {
  const ofTests = [...new Set(work?.cells)].filter(isFailure).map(verdictOfLetter);
  return work ? [...new Set([verdictOf(work.verdict), ...ofTests])] : [];
}

// A Latin word matches the start of a word, so "ac" does not find Isaac. Other scripts and numbers match anywhere.
function matches(student, problem, query) {
  const work = student.work[problem];
  const verdicts = verdictsOf(work);
  const words = wordsOf([
    nameOf(student), student.id, student.status, ...student.flags, ...remarksOn[student.at],
    student.byTeacher ? "by teacher" : "", student.soFar === null ? "" : "so far, pending",
    ...verdicts.flatMap(({ code, words, korean }) => [code, words, korean, OTHER_NAMES[code]]),
    ...(work ? [work.language, work.languageName, ...work.reasons] : [student.work.some(Boolean) ? "no program" : ""]),
  ].join(" "));
  const has = (wanted) => words.some((word) => (/^[a-z]/.test(wanted) ? word.startsWith(wanted) : word.includes(wanted)));
  const isMet = (typed) => {
    if (verdictOf(typed)) return verdicts.includes(verdictOf(typed));
    // A lone "c" means the language. As the start of a word, it would match nearly every student.
    return typed.toLowerCase() === "c" && hasPlainC ? work?.language === "c" : wordsOf(typed).every(has);
  };
  return query.split(/\s+/).every(isMet);
}
