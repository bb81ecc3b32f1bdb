"""What the tests share. Lengths are in Å and energies in eV unless a name says otherwise."""
