Feature: Effects on HP, stamina and mana
  Most of these land twice at login, and are undone once or not at all.
  The third round falls on turns 2, 5, 8 and so on.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's class to "Wizard"
    And I set the character's max HP to "60"
    And I set the character's current HP to "20"
    And I set the character's max stamina to "15"
    And I set the character's stamina to "3"
    And I set the character's max mana to "20"
    And I set the character's mana to "2"

  Scenario: Hits lends HP twice, and takes it back once
    Given I give the character a hits effect of "4" for "3" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 28 |
      | 2    | 29 |
      | 3    | 25 |

  Scenario: HitsMax raises the maximum twice, and lowers it once
    Given I give the character a HitsMax effect of "4" for "3" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | max HP |
      | 0    | 20 | 68     |
      | 2    | 21 | 68     |
      | 3    | 21 | 64     |

  Scenario: Stamina raises max stamina twice, and lowers it once
    Given I give the character a stamina effect of "4" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show stats"
    Then I see "Max stamina: 23"
    When I wait "1" turn
    And I type "show stats"
    Then I see "Max stamina: 19"

  Scenario: Coffee gives stamina twice, even past the maximum, and never takes it back
    Given I give the character a coffee effect of "10" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have a stamina of "23"
    And my stamina is unchanged for "2" turns

  Scenario: Mana Restore fills mana, and ends silently
    Given I give the character a mana restore effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | stamina | mana |
      | 0    | 20 | 3       | 20   |
      | 1    | 20 | 3       | 20   |
    And I never see "worn off"

  Scenario: Stamina Restore fills stamina, and ends silently
    Given I give the character a stamina restore effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | stamina | mana |
      | 0    | 20 | 15      | 2    |
      | 1    | 20 | 15      | 2    |
    And I never see "worn off"

  Scenario: A Drake Potion toughens twice and fills everything, silently and for good
    Stamina stops at 18: a wizard may have 6 for each of three levels.

    Given I give the character a drake potion effect of "4" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | max HP | stamina | mana |
      | 0    | 68 | 68     | 18      | 20   |
      | 1    | 68 | 68     | 18      | 20   |
    When I type "show stats"
    Then I see "Constitution: 14"
    And I never see "worn off"

  Scenario Outline: Permanent Mana of <amount> raises max mana twice, and fills it
    A wizard may have 10 mana for each of three levels.

    Given I give the character a "Permanent Mana" effect of "<amount>" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | mana   |
      | 0    | <mana> |
      | 1    | <mana> |

    Examples:
      | amount | mana |
      | 4      | 28   |
      | 9      | 30   |

  Scenario: Juvenis gives 2 of everything on each turn that it lasts
    Given I give the character a juvenis effect of "4" for "4" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | stamina | mana |
      | 1    | 22 | 5       | 4    |
      | 2    | 25 | 7       | 7    |
      | 3    | 27 | 9       | 9    |
      | 4    | 27 | 9       | 9    |

  Scenario: Contagion stops all regeneration until it wears off
    Given I give the character a contagion effect of "1" for "4" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | mana |
      | 2    | 20 | 2    |
      | 4    | 20 | 2    |
      | 5    | 21 | 3    |

  Scenario: Contagion makes resting useless
    Given I give the character a permanent contagion effect of "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "rest"
    Then my HP is unchanged for "3" turns
    And I see "You are too ill to rest." on turn "1"

  Scenario: Bless speeds up regeneration, and half of that outlasts it
    The bonus is 8 while it lasts, and 4 afterwards.

    Given I give the character a bless effect of "4" for "4" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | mana |
      | 1    | 20 | 2    |
      | 2    | 29 | 11   |
      | 5    | 34 | 16   |

  Scenario: Wizard Eye leaves the character with an animal's 3 HP
    Given I give the character a wizard eye effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | max HP |
      | 0    | 3  | 3      |
      | 2    | 3  | 3      |
    And I see "The Wizard Eye spell has worn off." on turn "1"
