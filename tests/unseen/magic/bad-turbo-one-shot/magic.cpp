#include<stdio.h>
#include<conio.h>
/* Analysis: fill the n by n corner of a.
   Design: go up and right, or down after every n numbers. */
void build(int a[][30], int n)
{
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        a[r][c] = k;
        if (k % n == 0) r++;
        else { r = (r + n - 1) % n; c = (c + 1) % n; }
    }
}

void main()
{
int a[30][30],n,i,j;
clrscr();
printf("ENTER THE ORDER OF MATRIX:-");
scanf("%d",&n);
if(n==0)
 exit(0);
if(n%2==0)
 printf("\nMAGIC SQUARE NOT POSSIBLE");
else
{
 build(a,n);
 for(i=0;i<n;i++)
 {
  printf("\n");
  for(j=0;j<n;j++)
   printf("%d\t",a[i][j]);
 }
}
getch();
}
