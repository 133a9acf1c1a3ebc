//! Options, the order of phases, and output files.
