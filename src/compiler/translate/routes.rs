//! An index that finds a nested overlay element by name without walking the whole tree each time.

use foldhash::HashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::compiler::model::OverlayElement;

/// The index of the child to descend into at each level.
type Route = SmallVec<[u32; 4]>;

/// Maps each name in a list of element trees to the route to the first element with that name.
pub(super) struct Routes(HashMap<SmolStr, Route>);

impl Routes {
    pub(super) fn within(elements: &[OverlayElement]) -> Self {
        let mut routes = Self(HashMap::default());
        routes.add(elements, &mut Route::new());
        routes
    }

    fn add(&mut self, elements: &[OverlayElement], route: &mut Route) {
        for (element, index) in elements.iter().zip(0..) {
            route.push(index);
            self.0.entry(element.name.clone()).or_insert_with(|| route.clone());
            self.add(&element.elements, route);
            route.pop();
        }
    }

    pub(super) fn follow<'a>(
        &self,
        name: &str,
        mut elements: &'a [OverlayElement],
    ) -> Option<&'a OverlayElement> {
        let mut found = None;
        for &index in self.0.get(name)? {
            let element = elements.get(index as usize)?;
            (found, elements) = (Some(element), &element.elements);
        }
        found
    }
}
