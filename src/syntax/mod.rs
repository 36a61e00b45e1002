//! Text to a tree with spans and comments, and back again.
