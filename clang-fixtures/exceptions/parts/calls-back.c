void while_loading(void);

__attribute__((constructor)) static void call_back(void) { while_loading(); }
