/* Like Debian's Foundation: an 8-byte _NSConcreteStackBlock, with other data right behind it. */
__asm__(".data\n .balign 16\n"
	".globl _NSConcreteStackBlock\n .type _NSConcreteStackBlock, %object\n .size _NSConcreteStackBlock, 8\n"
	"_NSConcreteStackBlock: .8byte 0\n .fill 256, 1, 0x5a\n .previous");

extern unsigned char _NSConcreteStackBlock[];

int impostor_is_untouched(void)
{
	for (int i = 0; i < 8 + 256; i++)
		if (_NSConcreteStackBlock[i] != (i < 8 ? 0 : 0x5a)) return 0;
	return 1;
}
