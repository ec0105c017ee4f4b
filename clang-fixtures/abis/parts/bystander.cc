// Prints the process state that a library could disturb, and uses threads, exceptions and fork.
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <dlfcn.h>
#include <exception>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

int main()
{
	printf("errno: %d\n", errno);
	printf("runtime: %s\n", dlsym(RTLD_DEFAULT, "objc_msgSend") ? "present" : "absent");
	printf("first free descriptor: %d\n", dup(0));
	for (int number = 1; number < 32; number++) {
		struct sigaction action = {};
		sigaction(number, nullptr, &action);
		printf("signal %d: %s\n", number, action.sa_handler == SIG_DFL ? "default" : "changed");
	}
	Dl_info handler = {};
	dladdr((void *)std::get_terminate(), &handler);
	printf("terminate handler: %s\n", handler.dli_fname);

	std::thread([] { try { throw 7; } catch (int n) { printf("caught: %d\n", n); } }).join();
	int status = 0;
	if (!fork()) _exit(3);
	wait(&status);
	printf("child: %d\n", WEXITSTATUS(status));
}
