namespace docs::guide {
void page();
}

int main() { docs::guide::page(); }
