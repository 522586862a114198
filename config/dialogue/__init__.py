"""CONFIG's questions and answers, and the line that they are asked on."""
