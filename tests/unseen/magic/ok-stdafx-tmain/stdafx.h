// stdafx.h : standard system include files
#pragma once
#include <stdio.h>
#include <tchar.h>
