int check_calls(const char *place);

int main(int argc, char **argv) { return argc == 2 ? check_calls(argv[1]) : 2; }
