#include <stdexcept>

class Queue {
    struct Node {
        int value;
        Node *next;
    };
    Node *front = nullptr;
    Node *back = nullptr;
    int count = 0;

public:
    ~Queue() {
        while (front) pop();
    }

    void push(int value) {
        Node *node = new Node{value, nullptr};
        if (front) back->next = node;
        else front = node;
        back = node;
        count++;
    }

    int pop() {
        if (!front) throw std::out_of_range("the queue is empty");
        Node *old = front;
        int value = old->value;
        front = old->next;
        delete old;
        count--;
        return value;
    }

    int size() const { return count; }
};
