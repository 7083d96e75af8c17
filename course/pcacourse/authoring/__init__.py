"""What an instructor makes from the course: exercises, a handout and a site."""
