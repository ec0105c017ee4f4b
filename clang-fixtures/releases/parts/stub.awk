# Turns a record of exports, sorted by its last column, into assembly that defines them.
# The record is of x86_64. The libraries for aarch64 differ only in having no weak names.
{ name = "\"" $1 "\"" }

$2 == "FUNC" {
  print ".text\n.globl " name "\n.type " name ", %function\n" name ": ret"
  next
}

$5 != variable {
  variable = $5
  print ".data\n.balign 16\n1: .zero " $3
}

{
  print ($4 == "WEAK" && arch == "x86_64" ? ".weak " : ".globl ") name
  print ".set " name ", 1b\n.type " name ", %object\n.size " name ", " $3
}

END { print ".section .note.GNU-stack, \"\", %progbits" }
