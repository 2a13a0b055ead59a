"""The lessons of the Learn page: what each computes and says, as blocks."""
