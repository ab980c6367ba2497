"""Events, the match that they fold into, the journal and the file formats."""
