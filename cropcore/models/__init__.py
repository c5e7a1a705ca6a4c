"""The models, behind one contract. `registry` names them all without importing any."""
