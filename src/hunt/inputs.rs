//! Where a hunt's new inputs come from: generator programs, the declaration, or a guess at one.

use super::quick_runner::QuickRunner;
use super::{guess, text_edits, text_of};
use crate::engine::{Generator, Generators, Validators};
use crate::error::{Error, Result};
use crate::files::Content;
use crate::input::{Declaration, Edit, Guess, Random, Style};
use crate::judge::{Judge, PreparedProblem};
use crate::program::SourceSpec;
use crate::sandbox::Role;
use crate::text::messages::{Message, message};
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// This many inputs are drawn before time is spent on correcting a guess.
pub const FIRST_INPUTS: u64 = 200;
/// If the problem has no generators of its own, this many inputs are taken from those that the user gave,
/// to learn the format.
const LEARNED_INPUTS: usize = 30;
const MAX_GENERATED_BYTES: u64 = 64 << 20;
const MAX_CHANGED_BYTES: u64 = 16 << 10;
/// A generator that fails on this many seeds before it works on one is taken as broken.
const MAX_BAD_SEEDS: usize = 5;
const QUICK_TIME: Duration = Duration::from_secs(1);

pub struct Inputs<'a> {
    judge: &'a Judge,
    prepared: &'a PreparedProblem,
    generators: Vec<(Generator, QuickRunner)>,
    /// The counts of good and bad seeds, for each generator.
    seed_counts: Vec<SeedCounts>,
    can_validate: bool,
    /// Set when hunting for a student: all the problem's text that the student may see.
    public_text: Option<String>,
    first_guess: Option<UsableGuess>,
    corrected_guess: OnceLock<Option<UsableGuess>>,
}

/// On how many seeds a generator has made an input, and on how many it has failed.
#[derive(Default)]
struct SeedCounts {
    good: AtomicUsize,
    bad: AtomicUsize,
}

struct UsableGuess {
    /// The guess, or `None` for a function, whose signature gives the format.
    guess: Option<Guess>,
    toml: String,
    declaration: Declaration,
}

/// How far a hunt may stray from the inputs that the problem's own generators and tests give.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Generators and the guess take turns, since the validators know which inputs are allowed.
    AnyValid,
    Generated,
    /// Small changes to a generator's input or to a test.
    Changed,
    Guessed,
}

/// What to draw an input from.
pub enum Draw<'a> {
    Generator(usize),
    /// A small change to the input of this generator or, if there is none, to a test.
    Changed(Option<usize>),
    Declared(&'a Declaration),
    Guessed(&'a Declaration),
}

impl<'a> Inputs<'a> {
    pub fn new(
        judge: &'a Judge,
        prepared: &'a PreparedProblem,
        generators: &[SourceSpec],
        validators: &Validators,
        public_text: Option<String>,
    ) -> Result<Self> {
        let problem = &prepared.problem;
        let with_quick_runner = |spec| {
            let generator = Generators::new(judge, problem).build(spec)?;
            let server = judge.builder.as_server(&generator.program);
            Ok((
                generator,
                QuickRunner::new(&judge.sandbox, server, Role::Jury, problem.spec.limits.jury_memory),
            ))
        };
        let mut inputs = Inputs {
            judge,
            prepared,
            generators: generators.iter().map(with_quick_runner).collect::<Result<_>>()?,
            seed_counts: generators.iter().map(|_| SeedCounts::default()).collect(),
            can_validate: validators.can_validate(),
            public_text,
            first_guess: None,
            corrected_guess: OnceLock::new(),
        };
        if let Some(signature) = problem.spec.kind.signature().filter(|_| problem.authoring.input.is_none()) {
            let rules = guess::GuessedRules::of(signature, &inputs.known()?, inputs.public_text.as_deref());
            let usable = |declaration| UsableGuess { guess: None, toml: rules.to_toml(), declaration };
            inputs.first_guess = rules.declaration(signature).map(usable);
        } else if problem.authoring.input.is_none()
            && (inputs.can_validate || problem.spec.kind.interactor().is_none())
        {
            // An interactor's input may hold what only it can make, such as a planted answer.
            inputs.first_guess = inputs.usable(guess::from_inputs(judge, &inputs.known()?)?);
        }
        Ok(inputs)
    }

    /// The inputs to guess a declaration from: the tests, and some output of the generators if these are
    /// not the problem's own.
    fn known(&self) -> Result<Vec<Content>> {
        let problem = &self.prepared.problem;
        let unused = if problem.authoring.generators.is_empty() { self.generators.len() } else { 0 };
        let seeds =
            (0..unused).flat_map(|at| (0..LEARNED_INPUTS.div_ceil(unused)).map(move |seed| (at, seed)));
        // A student sees the guess and the inputs drawn from it, which would reveal the secret tests' bounds
        // and letters, so only the samples are used. With no samples, the secret tests are all there is to
        // learn from, and `Guess::without_secrets` hides what it can.
        let keeps_to_samples =
            self.public_text.is_some() && self.prepared.cases.iter().any(|case| case.test.is_sample);
        let usable = self.prepared.cases.iter().filter(|case| case.test.is_sample || !keeps_to_samples);
        let mut known = Vec::from_iter(usable.map(|case| case.input().clone()));
        for (at, seed) in seeds {
            match self.generate(at, seed) {
                Ok(input) => known.push(input.into_bytes().into()),
                Err(fault) if self.is_broken(at) => return Err(fault),
                Err(_) => {}
            }
        }
        Ok(known)
    }

    fn usable(&self, guess: Option<Guess>) -> Option<UsableGuess> {
        let guess = match &self.public_text {
            Some(public) => guess?.without_secrets(public)?,
            None => guess?,
        };
        Some(UsableGuess { declaration: guess.declaration()?, toml: guess.to_toml(), guess: Some(guess) })
    }

    pub fn correct_guess(&self, validators: &Validators) {
        if let Some(first) =
            self.first_guess.as_ref().and_then(|usable| usable.guess.as_ref()).filter(|_| self.can_validate)
        {
            let corrected = || guess::corrected(self.judge, &self.prepared.problem, validators, first);
            self.corrected_guess.get_or_init(|| self.usable(corrected()));
        }
    }

    /// The guessed declaration as TOML, if no validator can check the inputs that are
    /// drawn or shrunk with it.
    pub fn unvalidated_guess(&self) -> Option<&str> {
        self.first_guess.as_ref().filter(|_| !self.can_validate).map(|usable| &*usable.toml)
    }

    pub fn has_generators(&self) -> bool {
        !self.generators.is_empty()
    }

    pub fn can_draw(&self) -> bool {
        self.has_generators() || self.prepared.problem.authoring.input.is_some() || self.first_guess.is_some()
    }

    pub fn can_shrink(&self) -> bool {
        self.can_validate || self.first_guess.is_some()
    }

    /// Chooses where the input with this number comes from. Generators take turns with a validated guess: a
    /// generator knows the rules, but the guess reaches edge cases that it misses.
    pub fn source(&self, number: u64, reach: Reach) -> Option<Draw<'_>> {
        let corrected =
            self.corrected_guess.get().filter(|_| number >= FIRST_INPUTS || reach == Reach::Guessed);
        let guessed =
            corrected.unwrap_or(&self.first_guess).as_ref().map(|usable| Draw::Guessed(&usable.declaration));
        let next_generator = (number as usize).checked_rem(self.generators.len());
        match reach {
            Reach::Generated => return next_generator.map(Draw::Generator),
            Reach::Changed => return self.can_validate.then_some(Draw::Changed(next_generator)),
            Reach::Guessed => return guessed.filter(|_| self.can_validate || !self.has_generators()),
            Reach::AnyValid => {}
        }
        if !self.has_generators() {
            return self.prepared.problem.authoring.input.as_deref().map(Draw::Declared).or(guessed);
        }
        let generator = Draw::Generator((number / 2) as usize % self.generators.len());
        guessed.filter(|_| self.can_validate && matches!(number % 4, 1 | 2)).or(Some(generator))
    }

    pub fn generate(&self, at: usize, seed: usize) -> Result<String> {
        let input = self.run_generator(at, seed);
        let counts = &self.seed_counts[at];
        let count = if input.is_ok() { &counts.good } else { &counts.bad };
        count.fetch_add(1, Relaxed);
        input
    }

    /// Real generators fail on some seeds, so a generator counts as broken only if it has never worked.
    pub fn is_broken(&self, at: usize) -> bool {
        let SeedCounts { good, bad } = &self.seed_counts[at];
        good.load(Relaxed) == 0 && bad.load(Relaxed) >= MAX_BAD_SEEDS
    }

    fn run_generator(&self, at: usize, seed: usize) -> Result<String> {
        let ((generator, quick_runner), args) = (&self.generators[at], [seed.to_string()]);
        if let Some(run) =
            quick_runner.run(&args, &[], QUICK_TIME).filter(|run| run.has_succeeded && !run.output.is_empty())
        {
            return String::from_utf8(run.output)
                .map_err(|_| Error::judge("a generator printed bytes that are not UTF-8 text"));
        }
        quick_runner.note_miss();
        let output = Generators::new(self.judge, &self.prepared.problem).output(generator, &args)?;
        text_of(&output.content, MAX_GENERATED_BYTES)
    }

    /// Without a validator, only edits that stay inside the guess are tried.
    pub fn edits(&self, input: &str) -> Vec<Edit<'_>> {
        if let Some(declaration) = &self.prepared.problem.authoring.input {
            return declaration.edits(input);
        }
        let guess = self.corrected_guess.get().unwrap_or(&self.first_guess);
        let mut edits = guess.as_ref().map(|usable| usable.declaration.edits(input)).unwrap_or_default();
        edits.extend(self.can_validate.then(|| text_edits::edits(input)).into_iter().flatten());
        edits
    }

    /// `input`, or else one of the small tests, after one edit.
    pub fn changed(&self, input: Option<String>, random: &mut Random) -> Result<Option<String>> {
        let small = Vec::from_iter(
            self.prepared.cases.iter().filter(|case| case.input().size() <= MAX_CHANGED_BYTES),
        );
        let input = match input {
            Some(input) => input,
            None if small.is_empty() => return Ok(None),
            None => text_of(random.pick(&small).input(), MAX_CHANGED_BYTES)?,
        };
        let edits = if input.len() as u64 <= MAX_CHANGED_BYTES { self.edits(&input) } else { Vec::new() };
        Ok((!edits.is_empty()).then(|| edits[random.below(edits.len())]()).flatten())
    }

    /// What sets an input apart from all that the problem's tests and generators have given, if the guess shows it.
    pub fn oddity(&self, input: &str) -> Option<Message> {
        self.first_guess.as_ref()?.declaration.validate(input.as_bytes()).err()
    }

    /// The guessed declaration as TOML, if nothing but that guess gives new inputs.
    pub fn only_guess(&self) -> Option<&str> {
        let guess = self.corrected_guess.get().unwrap_or(&self.first_guess).as_ref();
        guess.filter(|_| !self.has_generators()).map(|usable| &*usable.toml)
    }

    /// Advice on how to get more inputs, for when the hunt has run out of new ones.
    pub fn advice_when_exhausted(&self) -> Message {
        match self.source(0, Reach::AnyValid) {
            Some(Draw::Generator(_)) => message!("hunt-generator-exhausted"),
            Some(Draw::Guessed(_)) if !self.can_validate => message!("hunt-guess-exhausted"),
            Some(Draw::Declared(_)) => message!("hunt-rules-exhausted"),
            _ => message!("hunt-tests-exhausted"),
        }
    }
}

/// The style of the input with this number: mostly small at first, and ever larger.
pub fn style(number: u64, is_guessed: bool, random: &mut Random) -> Style {
    let size = random.of_any_magnitude((number / 4 + number * number / 4000).min(3000).into()) as u32;
    match number {
        _ if number % 400 == 150 => Style::Largest,
        // Correcting the guess has just made large inputs possible.
        _ if is_guessed && (FIRST_INPUTS..FIRST_INPUTS + 3).contains(&number) => Style::Largest,
        30.. if number.is_multiple_of(10) => Style::Boundary,
        30.. if number % 5 == 1 || number > 600 && number % 2 == 1 => Style::Wide(size),
        _ => Style::Small(size),
    }
}
