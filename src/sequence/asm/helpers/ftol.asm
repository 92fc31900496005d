; Visual C++ 6's __ftol: truncates and pops ST0 into EDX:EAX.
push ebp
mov ebp, esp
add esp, -12
fstcw [ebp-2]
fwait
mov ax, [ebp-2]
or ah, 0x0c                     ; chop
mov [ebp-4], ax
fldcw [ebp-4]
fistp qword ptr [ebp-12]
fldcw [ebp-2]
mov eax, [ebp-12]
mov edx, [ebp-8]
leave
ret
