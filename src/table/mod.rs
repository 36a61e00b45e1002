//! Matrices as people save them: CSV, TSV and PRISM files.
