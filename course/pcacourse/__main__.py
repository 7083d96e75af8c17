from pcacourse.cli import main

main(prog_name="pca-course")
