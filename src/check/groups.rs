//! What a resource group can see of the others, in a build that keeps them apart.
//!
//! A file is looked for in the asker's own group, or in every group if the asker is in the global
//! pool. A material is looked for in the asker's own group, and the global pool counts as one.

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::lines::Named;
use crate::base::diagnostic::{Quoted, code};
use crate::compiler::loader::{File, Home};
use crate::compiler::model::Definition;
use crate::{Diagnostic, Span};

const GLOBAL_POOL: [&str; 3] = ["General", "OgreInternal", "OgreAutodetect"];

/// A group that cannot see another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GroupBoundary<'a> {
    asker: &'a str,
    owner: &'a str,
}

impl GroupBoundary<'_> {
    /// `what` is a phrase such as "the texture `a.png`".
    pub(super) fn describe(self, what: &str, span: &Span) -> Diagnostic {
        let (asker, owner) = (Quoted(self.asker), Quoted(self.owner));
        let message = format!("{what} is in the group {owner}, which the group {asker} cannot see");
        let help = "put both in one group; only builds with `OGRE_RESOURCEMANAGER_STRICT=0` search \
                    the others";
        Diagnostic::new(code::OTHER_GROUP, span.clone(), message).with_help(help)
    }
}

impl<'a> Checker<'a> {
    /// `None` if the group has no name, or the dialect does not keep groups apart.
    fn isolated_group(&self, home: Home) -> Option<&'a str> {
        self.compiled.catalogue.group_name(home).filter(|_| self.options.dialect.isolates_groups())
    }

    pub(super) fn is_in_global_pool(&self, home: Home) -> bool {
        self.isolated_group(home).is_none_or(|group| GLOBAL_POOL.contains(&group))
    }

    pub(super) fn boundary_before_file(
        &self,
        asker: Home,
        file: File<'_>,
    ) -> Option<GroupBoundary<'a>> {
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
        let wall_before = |&home: &Home| {
            let owner = checker.isolated_group(home)?;
            let share_pool = checker.is_in_global_pool(asker) && checker.is_in_global_pool(home);
            (owner != asker_name && !share_pool)
                .then_some(GroupBoundary { asker: asker_name, owner })
        };
        let walls: Option<Vec<_>> = self.0.get(name)?.iter().map(wall_before).collect();
        walls?.pop()
    }
}

pub(super) fn check_imports(checker: &mut Checker<'_>, imports: &[(usize, Named)]) {
    for (script, Named { name, span }) in imports {
        let home = checker.compiled.scripts[*script].home;
        if !checker.is_in_global_pool(home)
            && !checker.is_excused(name)
            && let Some(found) = checker.compiled.catalogue.find(name, home)
            && let Some(boundary) = checker.boundary_before_file(home, found.file)
        {
            checker.sink.push(boundary.describe(&format!("the script {}", Quoted(name)), span));
        }
    }
}
