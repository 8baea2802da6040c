//! Whose work is judged next. People take turns: each has one task running at most, and then goes to the back.

use crate::sync::lock;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError};
use tokio::sync::watch;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Task {
    /// Each number is a submission's.
    Judge(i64),
    Hunt(i64),
    /// The trial run of the person with this id.
    Trial(String),
    /// It runs only while nobody's own task could.
    Rejudge(i64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Progress {
    /// The next task to start has place 1.
    Waiting { place: usize },
    /// With no tests yet, the task is being prepared.
    Running { done: usize, tests: usize },
}

pub struct Queue {
    turns: Mutex<Turns>,
    has_work: Condvar,
    /// Changes whenever a task ends.
    pub endings: watch::Sender<()>,
}

#[derive(Default)]
struct Turns {
    /// The people who have a task waiting and none running, the next first.
    order: VecDeque<String>,
    waiting: HashMap<String, VecDeque<Task>>,
    rejudges: VecDeque<Task>,
    /// Every task that is waiting or running.
    known: HashSet<Task>,
    running: HashMap<Task, Running>,
    most_rejudges: usize,
}

struct Running {
    owner: Option<String>,
    done: usize,
    tests: usize,
}

impl Queue {
    /// One of the workers is kept free of rejudging.
    pub fn new(workers: usize) -> Queue {
        let turns = Turns { most_rejudges: workers.saturating_sub(1).max(1), ..Turns::default() };
        Queue { turns: turns.into(), has_work: Condvar::new(), endings: watch::Sender::new(()) }
    }

    /// A task that is in the queue already is not added again.
    pub fn add(&self, owner: &str, task: Task) {
        let mut turns = lock(&self.turns);
        if !turns.known.insert(task.clone()) {
            return;
        } else if matches!(task, Task::Rejudge(_)) {
            turns.rejudges.push_back(task);
        } else {
            let is_running = turns.running.values().any(|running| running.owner.as_deref() == Some(owner));
            if !is_running && !turns.waiting.contains_key(owner) {
                turns.order.push_back(owner.into());
            }
            turns.waiting.entry(owner.into()).or_default().push_back(task);
        }
        self.has_work.notify_one();
    }

    pub fn try_take(&self) -> Option<Task> {
        lock(&self.turns).take()
    }

    /// Waits until there is a task.
    pub fn take(&self) -> Task {
        let mut turns = lock(&self.turns);
        loop {
            if let Some(task) = turns.take() {
                return task;
            }
            turns = self.has_work.wait(turns).unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub fn begin_tests(&self, task: &Task, tests: usize) {
        if let Some(running) = lock(&self.turns).running.get_mut(task) {
            (running.done, running.tests) = (0, tests);
        }
    }

    pub fn count_test(&self, task: &Task) {
        if let Some(running) = lock(&self.turns).running.get_mut(task) {
            running.done += 1;
        }
    }

    pub fn finish(&self, task: &Task) {
        let mut turns = lock(&self.turns);
        turns.known.remove(task);
        let owner = turns.running.remove(task).and_then(|running| running.owner);
        if let Some(owner) = owner.filter(|owner| turns.waiting.contains_key(owner)) {
            turns.order.push_back(owner);
        }
        self.has_work.notify_one();
        self.endings.send_replace(());
    }

    /// Gives `None` for a task that has ended, or was never added.
    pub fn progress(&self, task: &Task) -> Option<Progress> {
        let turns = lock(&self.turns);
        turns.known.get(task)?;
        Some(match turns.running.get(task) {
            Some(&Running { done, tests, .. }) => Progress::Running { done, tests },
            None => Progress::Waiting { place: turns.place_of(task)? },
        })
    }
}

impl Turns {
    fn take(&mut self) -> Option<Task> {
        let (owner, rejudging) =
            (self.order.pop_front(), self.running.values().filter(|running| running.owner.is_none()).count());
        let task = match &owner {
            Some(owner) => {
                let task = self.waiting.get_mut(owner)?.pop_front()?;
                self.waiting.retain(|_, tasks| !tasks.is_empty());
                task
            }
            None if rejudging < self.most_rejudges => self.rejudges.pop_front()?,
            None => return None,
        };
        self.running.insert(task.clone(), Running { owner, done: 0, tests: 0 });
        Some(task)
    }

    /// A person's first task starts in the first round, their second in the second, and so on.
    fn place_of(&self, task: &Task) -> Option<usize> {
        let mut lanes = self.waiting.iter();
        let (owner, round) =
            lanes.find_map(|(owner, tasks)| Some((owner, tasks.iter().position(|own| own == task)?)))?;
        let in_earlier_rounds: usize = self.waiting.values().map(|tasks| tasks.len().min(round)).sum();
        let ahead = self.order.iter().take_while(|other| *other != owner);
        Some(in_earlier_rounds + ahead.filter(|other| self.waiting[*other].len() > round).count() + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_delays_nobody_by_more_than_a_turn_and_each_place_is_the_true_one() {
        let queue = Queue::new(2);
        queue.add("", Task::Rejudge(0));
        for (owner, id) in
            [("flood", 1), ("flood", 2), ("flood", 3), ("kim", 4), ("lee", 5), ("kim", 6), ("kim", 6)]
        {
            queue.add(owner, Task::Judge(id));
        }
        let expected = [1, 4, 5, 2, 6, 3].map(Task::Judge);
        for (place, task) in (1..).zip(&expected) {
            assert_eq!(queue.progress(task), Some(Progress::Waiting { place }));
        }
        let order =
            Vec::from_iter(std::iter::from_fn(|| queue.try_take().inspect(|task| queue.finish(task))));
        assert_eq!(order, [&expected[..], &[Task::Rejudge(0)]].concat());
        assert_eq!(queue.progress(&Task::Judge(1)), None);
    }

    #[test]
    fn one_person_or_a_rejudge_never_takes_every_worker() {
        let queue = Queue::new(2);
        for task in [Task::Judge(1), Task::Judge(2), Task::Rejudge(3), Task::Rejudge(4)] {
            queue.add("kim", task);
        }
        assert_eq!([(); 3].map(|()| queue.try_take()), [Some(Task::Judge(1)), Some(Task::Rejudge(3)), None]);
    }
}
