//! The one pass from observations to the outcome of every check in every case.

use anyhow::{Result, anyhow, bail};

use super::checks;
use super::inert::{self, Inertness};
use super::observations::{Observations, Rulings, Runs};
use super::outcome::{Applied, CheckOutcome, Outcomes};
use super::reply::ProgramOutput;
use super::scope::Findings;
use super::{late_refusal, out_of_step};
use crate::spec::{Assertion, Spec, describe};

/// An error is the spec's fault.
pub fn judge<'a>(spec: &'a Spec, seen: &Observations<'a>) -> Result<Outcomes<'a>> {
    let contrasts = seen.contrasts.as_ref();
    let further = contrasts.map(|contrasts| (contrasts.spec, &contrasts.runs));
    let mut outcomes = apply_checks(
        spec,
        &seen.runs,
        seen.solution.as_ref(),
        further,
        &seen.rulings,
    )?;
    // The cases' expected values may not hold there, so an error shows nothing.
    let on_contrasts = || {
        let contrasts = contrasts.iter();
        let programs = contrasts
            .flat_map(|all| [Some(&all.runs), all.solution.as_ref()].map(|runs| (all, runs)));
        let judged = programs.filter_map(|(all, runs)| {
            apply_checks(
                all.spec,
                runs?,
                all.solution.as_ref(),
                None,
                &Rulings::new(),
            )
            .ok()
        });
        judged.collect()
    };
    let inertness = Inertness::of(&outcomes, on_contrasts);
    let shifts = out_of_step::shifts(&outcomes);
    for (at, Applied { check, cases, .. }) in outcomes.checks.iter_mut().enumerate() {
        for (case, outcome) in cases {
            let vacuous = inertness
                .as_ref()
                .and_then(|inertness| inertness.withhold(at, *case, outcome));
            let own = vacuous.unwrap_or_else(|| std::mem::replace(outcome, CheckOutcome::PASS));
            let own = late_refusal::doubt(spec, seen, check, *case, own);
            *outcome = out_of_step::doubt(&shifts, seen.runs[case], check, *case, own);
        }
    }
    Ok(outcomes)
}

/// Whether contrasting runs might tell fixed text from an answer, where the `outcomes` rest on that.
pub fn wants_contrasts(outcomes: &Outcomes) -> bool {
    let is_in_doubt = |one: &Applied| {
        matches!(
            one.check.assertion,
            Assertion::Number { .. } | Assertion::Numbers { .. }
        ) && one.cases.iter().any(|(_, outcome)| outcome.is_unsure())
    };
    outcomes.checks.iter().any(is_in_doubt) || inert::may_be_lucky(outcomes)
}

/// Refuses a spec whose model solution has the expected numbers somewhere, but not as its answer.
pub fn check_solution(spec: &Spec, runs: &Runs) -> Result<()> {
    let mut loose = spec.clone();
    for check in loose.criteria.iter_mut().flat_map(|one| &mut one.check) {
        if let Assertion::Number { anywhere, .. } | Assertion::Numbers { anywhere, .. } =
            &mut check.assertion
        {
            *anywhere = true;
        }
    }
    let strict = apply_checks(spec, runs, Some(runs), None, &Rulings::new())?;
    if strict.checks.iter().all(|one| !one.is_lost()) {
        return Ok(());
    }
    let loose = apply_checks(&loose, runs, Some(runs), None, &Rulings::new())?;
    for (strict, loose) in strict.checks.iter().zip(&loose.checks) {
        let mut lost = strict.cases.iter().filter(|(_, outcome)| outcome.is_lost());
        if let Some(failure) = lost
            .find_map(|(_, outcome)| outcome.failure())
            .filter(|_| !loose.is_lost())
        {
            bail!(
                "{}:{}: the model solution has the numbers of `{}` somewhere, but not as its answer: {}\n\
                 Give the check a `called`, use `numbers` for a list, or set `anywhere = true` if any place will do.",
                spec.origin.file_name,
                strict.criterion.line,
                strict.criterion.id,
                failure.found,
            );
        }
    }
    Ok(())
}

fn apply_checks<'a>(
    spec: &'a Spec,
    runs: &Runs<'a>,
    solution: Option<&Runs<'a>>,
    further: Option<(&'a Spec, &Runs<'a>)>,
    rulings: &Rulings,
) -> Result<Outcomes<'a>> {
    let blame = |(name, error)| {
        anyhow!(
            "{}: the reader `{name}` cannot be worked out: {}",
            spec.origin.file_name,
            describe(&error)
        )
    };
    let model_output = solution.map(|runs| ProgramOutput::learn(spec, runs, None));
    let model = model_output
        .as_ref()
        .map(|output| Findings::read(output, None));
    let model = model.transpose().map_err(blame)?;
    let output = ProgramOutput::learn(spec, runs, further);
    let findings = Findings::read(&output, model.as_ref()).map_err(blame)?;
    let checks = checks::apply_all(spec, &findings, rulings)?;
    Ok(Outcomes {
        spec,
        runs: runs.clone(),
        checks,
    })
}
