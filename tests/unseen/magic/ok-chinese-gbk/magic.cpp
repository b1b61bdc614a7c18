#include<bits/stdc++.h>
using namespace std;
int a[35][35],n;
//构造幻方
void gouzao(){
	memset(a,0,sizeof a);
	int x=1,y=(n+1)/2;
	for(int k=1;k<=n*n;k++){
		a[x][y]=k;
		if(k%n==0)x++;
		else{x=x==1?n:x-1;y=y==n?1:y+1;}
	}
}
//输出幻方
void shuchu(){
	for(int i=1;i<=n;i++){
		printf("第%2d行：",i);
		for(int j=1;j<=n;j++)printf("%-5d",a[i][j]);
		cout<<endl;
	}
}
int main(){
	while(cout<<"请输入阶数（0退出）：",cin>>n&&n){
		if(n&1){gouzao();shuchu();}
		else cout<<"输入错误，请输入奇数！\n";
	}
}
