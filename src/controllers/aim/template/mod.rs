pub fn controllers() -> Vec<crate::kernel::Controller> {
    Vec::new()
}
