pub mod analysis;
pub mod edit;
