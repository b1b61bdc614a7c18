#pragma once
#include <vector>
typedef std::vector<int> Row;
typedef std::vector<Row> Board;
Board create(int n);
void display(const Board &b);
