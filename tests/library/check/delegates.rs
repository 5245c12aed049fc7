//! Unified programs that lead back to themselves.

use pretty_assertions::assert_eq;

use crate::{NONE, faults, group};

/// Each program is a line, with its name and then its delegates. `Code` is not unified.
fn faults_of(programs: &[&str]) -> Vec<String> {
    let script = String::from_iter(programs.iter().map(|words| {
        let (name, delegates) = words.split_once(' ').unwrap();
        let delegates = delegates.replace(' ', "\ndelegate ");
        format!("fragment_program {name} unified {{ delegate {delegates} }}\n")
    }));
    let files = [("a.program", "fragment_program Code glsl { source s }"), ("b.program", &script)];
    faults(group(&files).allow_missing("s").build().check().diagnostics())
}

#[test]
fn a_cycle_of_any_length_is_one_error() {
    assert_eq!(faults_of(&["In A", "A B", "B C", "C A"]), ["error delegate-cycle 4"]);
    assert_eq!(faults_of(&["A A Code"]), ["error delegate-cycle 1"]);
}

#[test]
fn a_cycle_behind_a_delegate_that_may_be_supported_is_a_warning() {
    assert_eq!(faults_of(&["A Code A"]), ["warning delegate-cycle 1"]);
}

#[test]
fn two_ways_to_one_program_are_no_cycle() {
    assert_eq!(faults_of(&["A B C", "B D", "C D", "D Code"]), NONE);
}
