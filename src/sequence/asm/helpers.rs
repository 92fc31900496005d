//! The routines that a sequence may call without defining them.

/// The name and code of the helper that `label` stands for. Leading underscores do not matter,
/// because tools differ in how many they show.
pub fn helper(label: &str) -> Option<(&'static str, &'static str)> {
    let helpers = [
        ("ftol", include_str!("helpers/ftol.asm")),
        ("ftol2", include_str!("helpers/ftol2.asm")),
        ("ftol2_sse", include_str!("helpers/ftol2_sse.asm")),
    ];
    helpers.into_iter().find(|(name, _)| *name == label.trim_start_matches('_'))
}
