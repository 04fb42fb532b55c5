Feature: Creating an account and a character
  "new" at the login prompt asks for an account, and then runs the character generator.

  Background:
    Given I use the "minimal" database
    And I add player and character "taken"
    And the server is started

  Scenario: A new character starts at level 3, with full vitals
    When I create the account "newcomer" with the character "Newcomer"
    Then I see "Character creation successful!"
    And I see "Current Character: Newcomer Level: 3 Class: Fighter"
    When I enter the game
    Then I have this timeline:
      | turn | HP | max HP | stamina | XP   |
      | 0    | 30 | 30     | 10      | 1600 |

  Scenario: A new account is still there after a restart
    When I create a random account and character
    And the server is restarted
    And I log on
    And I enter the game
    Then I have a current HP of "30"

  Scenario: An account's name is stored in lower case
    When I create the account "NewComer" with the character "Newcomer"
    Then the query "SELECT account FROM Player WHERE name = 'Newcomer'" returns "newcomer"

  Scenario Outline: An account's name has 5 to 12 letters or digits: "<name>"
    When I connect
    And I type "new"
    And I type "<name>"
    Then I see "<reply>"

    Examples:
      | name          | reply                            |
      | four          | That name is invalid.            |
      | five5         | Please enter your email address: |
      | twelve123456  | Please enter your email address: |
      | thirteen12345 | That name is invalid.            |
      | no-dash       | That name is invalid.            |
      | TAKEN         | That name is invalid.            |

  Scenario: The email address must be typed the same way twice
    When I connect
    And I type "new"
    And I type "newcomer"
    And I type "new@example.com"
    And I type "old@example.com"
    Then I see "Please enter your email address: "
    And I do not see "password"

  Scenario Outline: A password has 6 to 20 characters, whatever the prompt says: <length>
    When I connect
    And I type "new"
    And I type "newcomer"
    And I type "new@example.com"
    And I type "new@example.com"
    And I see "(minimum 4 chars, maximum 12)"
    And I type "<password>"
    Then I see "<reply>"

    Examples:
      | length | password              | reply                        |
      | 5      | abcde                 | That password is invalid.    |
      | 6      | abcdef                | Please retype your password: |
      | 20     | abcdefghijklmnopqrst  | Please retype your password: |
      | 21     | abcdefghijklmnopqrstu | That password is invalid.    |

  Scenario: The generator makes the character that was asked for
    When I log on as "taken"
    And I choose "Change/Create/Delete Character"
    And I type "new"
    And I choose "Female"
    And I choose "Lemuria"
    And I choose "Wizard"
    And I type "y"
    Then I see "Roll Again? (y,n): "
    When I type "n"
    And I type "Mab"
    Then I see "That name is invalid."
    When I type "Mab2"
    Then I see "That name is invalid."
    When I type "Q.Mab"
    Then I see "Character creation successful!"
    And the query "SELECT * FROM Player WHERE name = 'Q.Mab'" returns these rows:
      | account | gender | race    | classType | level |
      | taken   | Female | Lemuria | Wizard    | 3     |

  Scenario: Two characters cannot share a name
    When I create the account "newcomer" with the character "Newcomer"
    And I choose "Change/Create/Delete Character"
    And I type "new"
    And I choose "Male"
    And I choose "Mu"
    And I choose "Thief"
    And I type "n"
    And I type "NEWCOMER"
    Then I see "That name is invalid."
