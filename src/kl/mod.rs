//! The KL front end.
