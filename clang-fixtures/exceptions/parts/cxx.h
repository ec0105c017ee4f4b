/* Frames of plain C++, which know nothing of Objective-C. */
#ifdef __cplusplus
extern "C" {
#endif

typedef void (*Body)(void);

/* Throws a C++ value that holds `code`. */
void cxx_throw(int code);
/* How many of those have not been destroyed. */
int cxx_values_alive(void);
/* std::uncaught_exceptions() */
int cxx_in_flight(void);
/* Returns the code of the value that `body` throws, or -1 for anything else. */
int cxx_catch(Body body);
/* Catches what `body` throws with `catch (...)`, and rethrows it. */
void cxx_catch_and_rethrow(Body body);
/* Calls `body` in the handler of a C++ exception. */
void cxx_call_in_handler(Body body);
/* Stores cxx_in_flight() as a destructor sees it when the call of `body` ends. */
void cxx_guard(Body body, int *in_flight);
/* Keeps what `body` throws in a std::exception_ptr. */
void cxx_keep(Body body);
/* Rethrows that, and lets go of it meanwhile. */
void cxx_rethrow_kept(void);
/* `throw;` */
void cxx_rethrow_current(void);

#ifdef __cplusplus
}
#endif
