//! Checks what one resource group can see of the others, in builds of OGRE that isolate groups.
//!
//! OGRE looks for a file in the group that asks for it, or in every group if that group is in the
//! global pool. It looks for a material only in the group that asks, but treats the whole global
//! pool as one group.

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::lines::Named;
use crate::base::diagnostic::{Quoted, code};
use crate::compiler::loader::{File, Home};
use crate::compiler::model::Definition;
use crate::{Diagnostic, Span};

const GLOBAL_POOL: [&str; 3] = ["General", "OgreInternal", "OgreAutodetect"];

/// A pair of groups where `asker` cannot see the resources of `owner`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GroupBoundary<'a> {
    asker: &'a str,
    owner: &'a str,
}

impl GroupBoundary<'_> {
    /// Returns the diagnostic for a resource that this boundary hides. `what` is a phrase such as
    /// "the texture `a.png`".
    pub(super) fn describe(self, what: &str, span: &Span) -> Diagnostic {
        let (asker, owner) = (Quoted(self.asker), Quoted(self.owner));
        let message = format!("{what} is in the group {owner}, which the group {asker} cannot see");
        let help = "put both in the same group; only builds with `OGRE_RESOURCEMANAGER_STRICT=0` \
            search other groups";
        Diagnostic::new(code::OTHER_GROUP, span.clone(), message).with_help(help)
    }
}

impl<'a> Checker<'a> {
    /// Returns the name of the group that `home` is in, or `None` if the group has no name or the
    /// dialect does not isolate groups.
    fn isolated_group(&self, home: Home) -> Option<&'a str> {
        self.compiled.catalogue.group_name(home).filter(|_| self.options.dialect.isolates_groups())
    }

    pub(super) fn is_in_global_pool(&self, home: Home) -> bool {
        self.isolated_group(home).is_none_or(|group| GLOBAL_POOL.contains(&group))
    }

    pub(super) fn boundary_hiding(&self, asker: Home, file: File<'_>) -> Option<GroupBoundary<'a>> {
        let boundary = GroupBoundary {
            asker: self.isolated_group(asker)?,
            owner: self.isolated_group(file.entry.home)?,
        };
        (boundary.asker != boundary.owner && !self.is_in_global_pool(asker)).then_some(boundary)
    }
}

/// The groups in which each material is defined.
pub(super) struct MaterialGroups<'a>(HashMap<&'a str, Vec<Home>>);

impl<'a> MaterialGroups<'a> {
    pub(super) fn new(checker: &Checker<'a>) -> Self {
        let (mut homes, mut seen) = (HashMap::<_, Vec<_>>::default(), HashSet::default());
        let has_groups =
            checker.compiled.catalogue.entries.iter().any(|entry| entry.home.group != 0);
        for placed in checker.all_definitions().take_while(|_| has_groups) {
            if let Definition::Material(material) = placed.definition
                && seen.insert((material.name(), placed.home))
            {
                homes.entry(material.name()).or_default().push(placed.home);
            }
        }
        Self(homes)
    }

    pub(super) fn boundary(
        &self,
        checker: &Checker<'a>,
        asker: Home,
        name: &str,
    ) -> Option<GroupBoundary<'a>> {
        let asker_name = checker.isolated_group(asker)?;
        let boundary_before = |&home: &Home| {
            let owner = checker.isolated_group(home)?;
            let share_pool = checker.is_in_global_pool(asker) && checker.is_in_global_pool(home);
            (owner != asker_name && !share_pool)
                .then_some(GroupBoundary { asker: asker_name, owner })
        };
        let boundaries: Option<Vec<_>> = self.0.get(name)?.iter().map(boundary_before).collect();
        boundaries?.pop()
    }
}

pub(super) fn check_imports(checker: &mut Checker<'_>, imports: &[(usize, Named)]) {
    for (script, Named { name, span }) in imports {
        let home = checker.compiled.scripts[*script].home;
        if !checker.is_in_global_pool(home)
            && !checker.is_allowed_missing(name)
            && let Some(found) = checker.compiled.catalogue.find(name, home)
            && let Some(boundary) = checker.boundary_hiding(home, found.file)
        {
            checker.sink.push(boundary.describe(&format!("the script {}", Quoted(name)), span));
        }
    }
}
