#[derive(Clone, Debug, Default)]
pub struct Settings {}
