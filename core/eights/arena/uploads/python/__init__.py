"""All that is only about Python strategies, in a sandbox or on their author's machine."""
