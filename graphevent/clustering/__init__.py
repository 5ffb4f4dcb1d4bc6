"""Terms, the learned similarity and the single pass. Arrays and frames only."""
