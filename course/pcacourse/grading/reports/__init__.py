"""What people read after marking: feedback, the class report and grade sheets."""
