__attribute__((export_name("empty"))) void empty(void) {}
