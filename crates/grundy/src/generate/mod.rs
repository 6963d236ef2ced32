//! `generate`: the tests of a problem, with their answers.

mod files;
mod plan;
mod report;

use std::path::PathBuf;
use std::time::Duration;

use grundy_core::Work;
use grundy_core::schema::Scale;
use grundy_core::text::shortened;

pub use self::files::TestLayout;
use self::plan::{File, Planner};
pub use self::report::{Rival, Test, TestSet};
use crate::check::{Claimant, Phases, Trials};
use crate::problem::{Answers, Case, Dealer, Extent, Format, Referee, Space, Writer};
use crate::{Budget, Claim, Error, ErrorKind, Evidence, Game, Literal, Method, Program, Result};

/// The most files that are made.
const MAX_COUNT: usize = 10_000;

/// The bound on a length that is given none.
const DEFAULT_LENGTH: i64 = 10;

/// How many times the work of a `check` goes into breaking each program.
const EFFORT: u64 = 4;

/// What a search may spend on confirming a conjectured answer.
const CONFIRMING: Work = Work::millis(20);

/// What [`Game::generate`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateRequest {
    /// The lower bounds, as in [`TableRequest`](crate::TableRequest). Without one, a length is at least 1.
    pub from: Vec<i64>,
    /// The upper bounds. None are needed where annotations give them.
    pub to: Vec<i64>,
    /// How many files to make.
    pub count: usize,
    /// The text of the inputs and the outputs.
    pub format: Format,
    /// Wrong programs, each an executable and its arguments. A test that fails it is sought for each.
    pub against: Vec<Vec<String>>,
    /// How long one run of such a program may take.
    pub timeout: Duration,
    /// How the answers may be reached.
    pub method: Method,
    /// Picks the inputs.
    pub seed: u64,
    /// The directory to write into, if any. Nothing there is overwritten.
    pub output: Option<PathBuf>,
    /// How the files are named and arranged.
    pub layout: TestLayout,
}

impl GenerateRequest {
    /// Twenty tests within these bounds, which are not written anywhere.
    pub fn new(to: impl IntoIterator<Item = i64>) -> Self {
        let (from, format, against, method, layout) = Default::default();
        let (to, timeout) = (to.into_iter().collect(), Duration::from_secs(5));
        Self { from, to, count: 20, format, against, timeout, method, seed: 0, output: None, layout }
    }
}

impl Game {
    /// Makes distinct tests with balanced outcomes: samples, then edge cases, then those of full size.
    pub fn generate(&self, request: &GenerateRequest, budget: &Budget) -> Result<TestSet> {
        if !(1..=MAX_COUNT).contains(&request.count) {
            return Err(Error::input(format!("`--count` must be from 1 to {MAX_COUNT}")));
        }
        request.format.verify()?;
        if let Some(directory) = &request.output {
            request.layout.refuse_existing(directory)?;
        }
        let (space, top) = self.bounded_space(request, budget)?;
        let (mut writer, mut answers) =
            (Writer::new(self, &request.format, &space, budget)?, Answers::new(self, &request.format, &space, budget)?);
        let mut referee = Referee::new(self, space.is_sum, request.method, budget)?;
        referee.far = Some(request.method).filter(|&method| method != Method::Search);
        let mut dealer = Dealer::new(space, request.seed);
        let planner = Planner::new(&mut dealer, &mut referee, top, request.format.tests);
        let (mut files, mut warnings) = planner.files(request.count)?;
        let mut against = Vec::new();
        for command in &request.against {
            against.push(self.rival(request, command, &mut files, (&mut dealer, &mut referee), top)?);
        }
        (referee.evidence, referee.is_patient) = (Evidence::Searched, true);
        let mut tests = Vec::new();
        for file in files {
            tests.push(written(file, &mut writer, &mut answers, &mut referee)?);
        }
        warnings.extend(report::imbalance(&tests));
        let has_several = request.format.tests.is_some();
        let mut report =
            TestSet { tests, evidence: referee.evidence, against, files: Vec::new(), warnings, has_several };
        if let Some(directory) = &request.output {
            report.files = request.layout.write(directory, &report.tests)?;
        }
        Ok(report)
    }

    fn bounded_space(&self, request: &GenerateRequest, budget: &Budget) -> Result<(Space, Scale)> {
        let GenerateRequest { from, to, format, .. } = request;
        let extent = Extent {
            from,
            to,
            length: DEFAULT_LENGTH,
            heaps: format.heaps,
            or_fewer: true,
            is_filled: true,
            extends_examples: true,
        };
        let space = Space::new(self, extent, budget)?;
        if !space.schema.is_finite() || (space.is_listed && to.is_empty()) {
            return Err(Error::input("an upper bound is needed").with_note("give one with `--to`"));
        }
        let top = space.top(Scale { value: 0, length: 0 });
        let items = (top.length as u128).max(format.tests.unwrap_or(1) as u128);
        budget.check_fits(items.saturating_mul(150 * request.count as u128))?;
        Ok((space, top))
    }

    /// Tries a program on the files, and if it passes them all, seeks a file that it fails to put among them.
    fn rival(
        &self,
        request: &GenerateRequest,
        command: &[String],
        files: &mut [File],
        (dealer, referee): (&mut Dealer, &mut Referee),
        top: Scale,
    ) -> Result<Rival> {
        let claim = Claim::Program(Program::of(command.to_vec(), request.format.clone(), request.timeout));
        let mut trials = Trials::new(Claimant::new(self, &claim, &dealer.space, &referee.budget)?, referee);
        let mut place = None;
        for (at, file) in files.iter().enumerate() {
            trials.try_file(file.inputs())?;
            if !trials.stands() {
                // The failure may be an earlier one, which only this file showed to be one.
                let blamed = trials.report.counterexample.as_ref().map(|found| &found.input);
                place = files
                    .iter()
                    .position(|file| file.cases.iter().any(|case| Some(&case.input) == blamed))
                    .or(Some(at));
                break;
            }
        }
        if trials.stands() {
            let seen = files.iter().flat_map(File::inputs).collect();
            let mut phases = Phases { trials: &mut trials, dealer, effort: 1, seen };
            phases.smallest(&request.from, &request.to, false)?;
            phases.sums()?;
            phases.effort = EFFORT;
            if phases.trials.stands() {
                phases.large(top)?;
            }
            place = (!trials.stands()).then(|| install(&mut trials, files)).transpose()?.flatten();
        }
        if let Some(at) = place {
            files[at].is_needed = true;
        }
        let Trials { report, .. } = trials;
        let fault = report.counterexample.map(|found| found.fault.unwrap_or_else(|| "gives a wrong answer".into()));
        Ok(Rival { program: command.to_vec(), test: place.map(|at| at + 1), fault, checked: report.checked })
    }
}

/// Puts the file that a program has failed in place of one with the same outcome, the last that can be spared.
fn install(trials: &mut Trials, files: &mut [File]) -> Result<Option<usize>> {
    let blamed = trials.report.counterexample.as_ref().map(|found| found.input.clone());
    let inputs = Vec::from_iter(blamed.filter(|blamed| !trials.failing.contains(blamed)));
    let mut cases = Vec::new();
    for input in if inputs.is_empty() { trials.failing.clone() } else { inputs } {
        cases.extend(trials.referee.outcome(&input)?.map(|outcome| Case { input, outcome }));
    }
    let is_alike = |file: &File| file.cases.first().map(|case| case.outcome) == cases.first().map(|case| case.outcome);
    let spare = files.iter().enumerate().filter(|(_, file)| !file.is_needed && !cases.is_empty());
    let place = spare.max_by_key(|(_, file)| (!file.is_sample, is_alike(file))).map(|(at, _)| at);
    if let Some(at) = place {
        files[at].cases = cases;
    }
    Ok(place)
}

fn written(file: File, writer: &mut Writer, answers: &mut Answers, referee: &mut Referee) -> Result<Test> {
    let (inputs, outcomes): (Vec<Literal>, _) = file.cases.into_iter().map(|case| (case.input, case.outcome)).unzip();
    let mut output = String::new();
    for (at, input) in inputs.iter().enumerate() {
        let beyond = || Error::new(ErrorKind::Limit, format!("the answer to {} is out of reach", shortened(input, 80)));
        output += &answers.text(input, referee)?.ok_or_else(beyond)?;
        if at < 3 && matches!(referee.evidence, Evidence::Conjectured { .. }) {
            referee.confirm(input, answers.need(), Some(CONFIRMING))?;
        }
    }
    Ok(Test {
        stdin: writer.file(&inputs, &referee.budget)?,
        stdout: output,
        inputs,
        outcomes,
        is_sample: file.is_sample,
    })
}
