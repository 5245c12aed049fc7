//! Finds the lines that differ between two versions of a file.

use imara_diff::{Algorithm, Diff, Hunk, InternedInput, Token};

/// The maximum number of lines to pass to `imara_diff` at once. It can scan the whole file again
/// for each frequent line, such as a brace. So a longer file is split at its unique lines, and each
/// part is compared in windows.
const MAX_LINES_AT_ONCE: usize = 8192;

const WINDOW: usize = 1024;

/// A line's index in its file, and its text.
type Line = (u32, Token);

/// Returns the ranges of lines that differ. As in `patch`, a carriage return does not end a line.
pub(crate) fn changed_lines(lines: &InternedInput<&[u8]>) -> Vec<Hunk> {
    if lines.before.len().max(lines.after.len()) <= MAX_LINES_AT_ONCE {
        let mut diff = Diff::compute(Algorithm::Myers, lines);
        diff.postprocess_lines(lines);
        return diff.hunks().collect();
    }
    let ends = (lines.before.len() as u32, lines.after.len() as u32);
    let (mut hunks, mut next) = (Vec::new(), (0, 0));
    for kept in kept_lines(lines).into_iter().chain([ends]) {
        if kept != next {
            hunks.push(Hunk { before: next.0..kept.0, after: next.1..kept.1 });
        }
        next = (kept.0 + 1, kept.1 + 1);
    }
    hunks
}

/// Returns the old and the new index of each unchanged line.
fn kept_lines(lines: &InternedInput<&[u8]>) -> Vec<(u32, u32)> {
    let mut counts = vec![[0_u32; 2]; lines.interner.num_tokens() as usize];
    for (side, version) in [&lines.before, &lines.after].into_iter().enumerate() {
        version.iter().for_each(|line| counts[line.0 as usize][side] += 1);
    }
    let count = |&(_, line): &Line| counts[line.0 as usize];
    // Leave out the lines that only one version has, so that a long insertion cannot fill a window.
    let [old, new] = [&lines.before, &lines.after].map(|version| {
        Vec::from_iter((0..).zip(version.iter().copied()).filter(|line| !count(line).contains(&0)))
    });
    let mut places_in_new = vec![0; counts.len()];
    new.iter().enumerate().for_each(|(at, (_, line))| places_in_new[line.0 as usize] = at);
    let unique = old.iter().enumerate().filter(|(_, line)| count(line) == [1, 1]);
    let unique = Vec::from_iter(unique.map(|(at, (_, line))| (at, places_in_new[line.0 as usize])));
    let (mut kept, mut start) = (Vec::new(), (0, 0));
    for (from, to) in longest_increasing_subsequence(&unique) {
        pair_in_windows(&old[start.0..from], &new[start.1..to], &mut kept);
        kept.push((old[from].0, new[to].0));
        start = (from + 1, to + 1);
    }
    pair_in_windows(&old[start.0..], &new[start.1..], &mut kept);
    kept
}

/// Returns the longest subsequence of `pairs` in which the second numbers increase.
fn longest_increasing_subsequence(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // `ends[n]` is the pair with the lowest value that ends a subsequence of length `n + 1`.
    // `previous[i]` is the pair before pair `i` in its subsequence.
    let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::new());
    for (index, &(_, second)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < second);
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    Vec::from_iter(backwards).into_iter().rev().map(|index| pairs[index]).collect()
}

fn pair_in_windows(mut old: &[Line], mut new: &[Line], kept: &mut Vec<(u32, u32)>) {
    while let ([first_old, rest_of_old @ ..], [first_new, rest_of_new @ ..]) = (old, new) {
        if first_old.1 == first_new.1 {
            kept.push((first_old.0, first_new.0));
            (old, new) = (rest_of_old, rest_of_new);
            continue;
        }
        let mut window = InternedInput::default();
        window.update_before(old.iter().take(WINDOW).map(|(_, line)| line.0));
        window.update_after(new.iter().take(WINDOW).map(|(_, line)| line.0));
        let diff = Diff::compute(Algorithm::Myers, &window);
        let in_old = (0..window.before.len()).filter(|&at| !diff.is_removed(at as u32));
        let in_new = (0..window.after.len()).filter(|&at| !diff.is_added(at as u32));
        // The second half of the window was matched without seeing the lines after it, so it is
        // compared again in the next window.
        let pairs = in_old.zip(in_new).take_while(|&(from, to)| from.max(to) < WINDOW / 2);
        // If no lines match, assume that lines were inserted into the version that has more left.
        let mut done = if old.len() > new.len() { (WINDOW / 2, 0) } else { (0, WINDOW / 2) };
        for (from, to) in pairs {
            kept.push((old[from].0, new[to].0));
            done = (from + 1, to + 1);
        }
        (old, new) = (old.get(done.0..).unwrap_or(&[]), new.get(done.1..).unwrap_or(&[]));
    }
}

#[test]
fn the_hunks_of_a_long_file_are_small_and_give_the_new_text() {
    let object = |name: &str, index: usize| format!("material {name}{index}\n{{\n}}\n");
    let old = String::from_iter((0..5000).map(|index| object("M", index)));
    let new = String::from_iter((0..5000).map(|index| match index {
        1000..2000 => String::new(),
        3000 => object("M", index) + &"// A comment\n".repeat(3000),
        4000.. => object("N", index),
        _ => object("M", index),
    }));
    let lines = InternedInput::new(old.as_bytes(), new.as_bytes());
    let hunks = changed_lines(&lines);
    let mut patched = lines.before.clone();
    for Hunk { before, after } in hunks.iter().rev() {
        let added = &lines.after[after.start as usize..after.end as usize];
        patched.splice(before.start as usize..before.end as usize, added.iter().copied());
    }
    assert!(patched == lines.after);
    assert_eq!(hunks.iter().map(|hunk| hunk.before.len()).sum::<usize>(), 3000 + 1000);
}
