//! Listings and the explorer.
